import "./derived.css";
import L from "leaflet";
import { useEffect, useSyncExternalStore } from "react";
import type { Result, TileJson } from "../api/types";
import { useParam } from "../app/address";
import { useScene } from "../imagery/scenes";
import { useTileJson, useTiles } from "../map/tiles";
import { currentMap, toLatLngBounds, useMap } from "../map/view";
import { useShownResult } from "./results";

export function useResultTiles(result: Result | undefined) {
  const chosen = useParam("layerBands");
  // A change of parameters can leave a preview with fewer bands than were chosen.
  const present = chosen?.split(",").every((band) => Number(band) <= (result?.bands?.length ?? 0));
  const bands = present ? chosen : undefined;
  return useTileJson(result?.layer, { bands });
}

function onZoom(listener: () => void): () => void {
  const map = currentMap().on("zoomend", listener);
  return () => map.off("zoomend", listener);
}

/** A preview that looks at neighbouring pixels cannot be computed from overviews. */
export function useTooFarOut(tiles: TileJson | undefined): boolean {
  return useSyncExternalStore(
    onZoom,
    () => Math.round(currentMap().getZoom()) < (tiles?.minzoom ?? 0),
  );
}

export function DerivedLayer({ pane }: { pane: string }) {
  const tiles = useResultTiles(useShownResult()).data;
  return !useTooFarOut(tiles) && tiles && <Picture pane={pane} tiles={tiles} />;
}

function Picture({ pane, tiles }: { pane: string; tiles: TileJson }) {
  const map = useMap();
  const bounds = useScene()?.bounds;
  useTiles(pane, tiles);
  // Without a backdrop the scene would show through the gaps, and a mask would seem to do nothing.
  useEffect(() => {
    const style = {
      pane,
      className: "backdrop",
      stroke: false,
      fillOpacity: 1,
      interactive: false,
    };
    const backdrop = L.rectangle(toLatLngBounds(bounds ?? []).pad(0.005), style).addTo(map);
    return () => void backdrop.remove();
  }, [map, pane, bounds]);
  return null;
}
