/** Gestures that are made with the button held down. */
import L from "leaflet";

/** A press that moves no farther than this is a click. */
const STEP_PX = 3;

interface Gesture {
  /** Whether this press starts one. Other presses pan the map, as the middle button always does. */
  starts?: (press: PointerEvent) => boolean;
  /** The outline that the pointer's path stands for. */
  outline: (path: L.LatLng[]) => L.LatLng[];
  onDone: (outline: L.LatLng[], press: PointerEvent) => void;
}

/** Sketches an outline under each drag, until the returned function is called. */
export function dragOutlines(map: L.Map, { starts, outline, onDone }: Gesture): () => void {
  const container = map.getContainer();
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  const style = { color: "#fff", weight: 2, fillOpacity: 0.15, className: "sketch" };
  const sketch = L.polygon([], { ...style, interactive: false }).addTo(map);
  let press: PointerEvent | undefined;
  let path: L.LatLng[] = [];

  function begin(event: PointerEvent) {
    path = [];
    if (event.button || starts?.(event) === false) return;
    // Leaflet must not see it, or the map would pan.
    event.preventDefault();
    event.stopPropagation();
    container.setPointerCapture(event.pointerId);
    [press, path] = [event, [map.mouseEventToLatLng(event)]];
  }

  function extend(event: PointerEvent) {
    if (!press) return;
    const last = map.latLngToContainerPoint(path.at(-1) as L.LatLng);
    if (last.distanceTo(map.mouseEventToContainerPoint(event)) <= STEP_PX) return;
    path.push(map.mouseEventToLatLng(event));
    sketch.setLatLngs(outline(path));
  }

  function end(event: PointerEvent) {
    if (press && path.length > 1 && event.type === "pointerup") onDone(outline(path), press);
    press = undefined;
    sketch.setLatLngs([]);
  }

  container.addEventListener("pointerdown", begin, options);
  container.addEventListener("pointermove", extend, options);
  container.addEventListener("pointerup", end, options);
  container.addEventListener("pointercancel", end, options);
  container.addEventListener("click", (click) => path[1] && click.stopPropagation(), options);
  return () => {
    listening.abort();
    sketch.remove();
  };
}
