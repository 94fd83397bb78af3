/** Gestures that are made with the button held down, or between two presses at the crosshair. */
import L from "leaflet";
import { onCrosshairPress } from "./crosshair";

/** A press that moves no farther than this is a click. */
const STEP_PX = 3;

interface Gesture {
  /** Whether this press starts one. Other presses pan the map, as the middle button always does. */
  starts?: (press: MouseEvent) => boolean;
  /** The outline that the pointer's path stands for. */
  outline: (path: L.LatLng[]) => L.LatLng[];
  onDone: (outline: L.LatLng[], press: MouseEvent) => void;
}

/** Sketches an outline under each drag, until the returned function is called. */
export function dragOutlines(map: L.Map, { starts, outline, onDone }: Gesture): () => void {
  const container = map.getContainer();
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  const style = { color: "#fff", weight: 2, fillOpacity: 0.15, className: "sketch" };
  const sketch = L.polygon([], { ...style, interactive: false }).addTo(map);
  let press: MouseEvent | undefined;
  let path: L.LatLng[] = [];

  function begin(event: PointerEvent) {
    [press, path] = [undefined, []];
    if (event.button || starts?.(event) === false) return;
    // Leaflet must not see it, or the map would pan.
    event.preventDefault();
    event.stopPropagation();
    container.setPointerCapture(event.pointerId);
    [press, path] = [event, [map.mouseEventToLatLng(event)]];
  }

  function extend(event: PointerEvent) {
    if (!(press instanceof PointerEvent)) return;
    const last = map.latLngToContainerPoint(path.at(-1) as L.LatLng);
    if (last.distanceTo(map.mouseEventToContainerPoint(event)) <= STEP_PX) return;
    reach(map.mouseEventToLatLng(event));
  }

  function reach(place: L.LatLng) {
    path.push(place);
    sketch.setLatLngs(outline(path));
  }

  function end({ type }: MouseEvent) {
    if (press && path.length > 1 && type !== "pointercancel") onDone(outline(path), press);
    press = undefined;
    sketch.setLatLngs([]);
  }

  function toggle(event: MouseEvent): boolean {
    const taken = !!press || starts?.(event) !== false;
    if (press) end(event);
    else if (taken) press = event;
    path = press ? [map.getCenter()] : [];
    return taken;
  }
  const follow = () => press && !(press instanceof PointerEvent) && reach(map.getCenter());

  onCrosshairPress(map, toggle, listening.signal);
  map.on("moveend", follow);
  container.addEventListener("pointerdown", begin, options);
  container.addEventListener("pointermove", extend, options);
  container.addEventListener("pointerup", end, options);
  container.addEventListener("pointercancel", end, options);
  container.addEventListener("click", (click) => path[1] && click.stopPropagation(), options);
  return () => {
    listening.abort();
    map.off("moveend", follow);
    sketch.remove();
  };
}
