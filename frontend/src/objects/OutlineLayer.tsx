import "./objects.css";
import { useEffect, useState } from "react";
import { useTileJson, useTiles } from "../map/tiles";
import { useMapState } from "../map/view";
import { projectStore } from "../workspace/project";
import { useOutlinedLayer } from "./segments";

/** What the segment tool picks from. */
export const useOnMap = projectStore<{ layer?: string }>({});

export function OutlineLayer({ pane }: { pane: string }) {
  const layer = useOutlinedLayer();
  useTiles(pane, useTileJson(layer).data);
  useEffect(() => {
    useOnMap.setState({ layer });
    return () => useOnMap.setState({ layer: undefined });
  }, [layer]);
  return null;
}

/** The main map's bounds and zoom, as they were when it last came to rest. */
export function useView(): { bbox: number[]; zoom: number } | undefined {
  const map = useMapState((state) => state.map);
  const [view, setView] = useState<{ bbox: number[]; zoom: number }>();
  useEffect(() => {
    if (!map) return;
    const look = () =>
      setView({ bbox: map.getBounds().toBBoxString().split(",").map(Number), zoom: map.getZoom() });
    look();
    map.on("moveend", look);
    return () => void map.off("moveend", look);
  }, [map]);
  return view;
}

export function useTooFarForOutlines(): boolean {
  const layer = useOutlinedLayer();
  const minzoom = useTileJson(layer).data?.minzoom ?? 0;
  const zoom = useView()?.zoom ?? Infinity;
  return !!layer && Math.round(zoom) < minzoom;
}
