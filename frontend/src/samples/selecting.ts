import L from "leaflet";
import { dragOutlines } from "../map/dragging";
import { currentMap, useMapState } from "../map/view";
import { pickTool, type Tool, useFrame } from "../workspace/frame";
import { select } from "./actions";
import { useSampleCanvas } from "./painting";
import { useSelection } from "./store";

function boxAround(path: L.LatLng[]): L.LatLng[] {
  const box = L.latLngBounds(path[0] as L.LatLng, path.at(-1) as L.LatLng);
  return [box.getNorthWest(), box.getNorthEast(), box.getSouthEast(), box.getSouthWest()];
}

function keysWithin(bounds: L.LatLngBounds): string[] {
  return useSampleCanvas.getState().canvas?.keysWithin(bounds) ?? [];
}

function isSelecting(): boolean {
  return ["select", "box"].includes(useFrame.getState().tool);
}

export function selectAllInView(): void {
  if (!isSelecting()) pickTool("select");
  select(keysWithin(currentMap().getBounds()));
}

/**
 * A click selects the sample under it, and a box those inside it. Shift adds to the selection.
 * A drag makes a box if Shift is held, or if that is what the tool is for.
 */
export function selectSamples(drag: "pans" | "boxes"): Tool["start"] {
  const kept = ({ shiftKey }: MouseEvent) => (shiftKey ? useSelection.getState().keys : []);
  const keyAt = (place: L.LatLng) => useSampleCanvas.getState().canvas?.keyAt(place);
  return (map) => {
    const { style } = map.getContainer();
    const handlers = {
      click({ latlng, originalEvent }: L.LeafletMouseEvent) {
        useMapState.setState({ clicked: latlng });
        const key = keyAt(latlng);
        const keys = new Set(kept(originalEvent));
        if (key && !keys.delete(key)) keys.add(key);
        select(keys);
      },
      mousemove({ latlng }: L.LeafletMouseEvent) {
        style.cursor = keyAt(latlng) ? "pointer" : "";
      },
    };
    map.on(handlers);
    const stopBoxes = dragOutlines(map, {
      starts: ({ shiftKey, target }) =>
        (shiftKey || drag === "boxes") && !(target as Element).closest(".marker-icon"),
      outline: boxAround,
      onDone: (box, press) => select([...kept(press), ...keysWithin(L.latLngBounds(box))]),
    });
    return () => {
      map.off(handlers);
      stopBoxes();
      style.cursor = "";
      if (!isSelecting()) select([]);
    };
  };
}
