/** Drawing without a pointer: the arrows move the map under a crosshair, and a key clicks there. */
import type L from "leaflet";

const PRESS = "crosshairpress";

export function showCrosshairOnArrows(map: L.Map): void {
  const { classList } = map.getContainer();
  map.on("keydown", ({ originalEvent }) => {
    if (originalEvent.key.startsWith("Arrow")) classList.add("with-crosshair");
  });
  map.on("mousedown", () => classList.remove("with-crosshair"));
}

/** Puts the focus and the crosshair on the map. False if the crosshair was not there before. */
export function showCrosshair(map: L.Map): boolean {
  const container = map.getContainer();
  const shown = container.classList.contains("with-crosshair");
  container.focus();
  container.classList.add("with-crosshair");
  return shown;
}

export function clickAtCrosshair(map: L.Map): void {
  // The first press only shows where the next will land.
  if (!showCrosshair(map)) return;
  const container = map.getContainer();
  const { x, y, width, height } = container.getBoundingClientRect();
  const place = { clientX: x + width / 2, clientY: y + height / 2, bubbles: true };
  if (!container.dispatchEvent(new MouseEvent(PRESS, { cancelable: true }))) return;
  for (const type of ["mousemove", "click"]) container.dispatchEvent(new MouseEvent(type, place));
}

/** Lets a drag begin or end at the crosshair. If `take` returns true, there is no click. */
export function onCrosshairPress(
  map: L.Map,
  take: (press: MouseEvent) => boolean,
  signal: AbortSignal,
): void {
  const listener = (press: Event) => take(press as MouseEvent) && press.preventDefault();
  map.getContainer().addEventListener(PRESS, listener, { signal });
}
