import L from "leaflet";
import { useEffect, useRef } from "react";
import type { TileJson } from "../api/types";
import { MAX_ZOOM, toLatLngBounds } from "./view";

/** Fills its parent with the middle of a layer. */
export function StillMap({ tiles }: { tiles: TileJson }) {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!element.current || !tiles.tiles[0]) return;
    const map = L.map(element.current, {
      zoomControl: false,
      attributionControl: false,
      keyboard: false,
    });
    const bounds = toLatLngBounds(tiles.bounds);
    map.setView(bounds.getCenter(), map.getBoundsZoom(bounds, true));
    L.tileLayer(tiles.tiles[0], { bounds, maxZoom: MAX_ZOOM }).addTo(map);
    return () => void map.remove();
  }, [tiles]);
  return <div ref={element} style={{ height: "100%", background: "none" }} />;
}
