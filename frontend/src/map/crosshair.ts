/** Drawing without a pointer: the arrows move the map under a crosshair, and a key clicks there. */
import type L from "leaflet";
import { currentMap } from "./view";

export function showCrosshairOnArrows(map: L.Map): void {
  const { classList } = map.getContainer();
  map.on("keydown", ({ originalEvent }) => {
    if (originalEvent.key.startsWith("Arrow")) classList.add("with-crosshair");
  });
  map.on("mousedown", () => classList.remove("with-crosshair"));
}

export function clickAtCrosshair(): void {
  const container = currentMap().getContainer();
  container.focus();
  // The first press only shows where the next will land.
  if (container.classList.contains("with-crosshair")) {
    const { x, y, width, height } = container.getBoundingClientRect();
    const place = { clientX: x + width / 2, clientY: y + height / 2, bubbles: true };
    for (const type of ["mousemove", "click"]) container.dispatchEvent(new MouseEvent(type, place));
  }
  container.classList.add("with-crosshair");
}
