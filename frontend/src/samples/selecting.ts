import type L from "leaflet";
import { useMapState } from "../map/view";
import { select } from "./actions";
import { useSampleCanvas } from "./SampleLayer";
import { useSelection } from "./store";

/** A click selects the sample under it, and with Shift adds it to the selection or takes it out. */
export function selectSamples(map: L.Map): () => void {
  const keyAt = (place: L.LatLng) => useSampleCanvas.getState().canvas?.keyAt(place);
  const { style } = map.getContainer();
  const handlers = {
    click({ latlng, originalEvent }: L.LeafletMouseEvent) {
      useMapState.setState({ clicked: latlng });
      const key = keyAt(latlng);
      const keys = new Set(originalEvent.shiftKey ? useSelection.getState().keys : []);
      if (key && !keys.delete(key)) keys.add(key);
      select(keys);
    },
    mousemove({ latlng }: L.LeafletMouseEvent) {
      style.cursor = keyAt(latlng) ? "pointer" : "";
    },
  };
  map.on(handlers);
  return () => {
    map.off(handlers);
    style.cursor = "";
    select([]);
  };
}
