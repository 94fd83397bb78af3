import { keepPreviousData } from "@tanstack/react-query";
import L from "leaflet";
import { useEffect, useRef } from "react";
import { api, call } from "../api/client";
import type { TileJson } from "../api/types";
import { inProject, useProjectQuery } from "../workspace/project";
import { MAX_ZOOM, toLatLngBounds, useMap } from "./view";

const HOUR_MS = 3_600_000;

export interface TileStyle {
  bands?: string;
  low?: string;
  high?: string;
}

export function fetchTileJson(layer: string, style: TileStyle = {}): Promise<TileJson> {
  return call(
    api.GET("/api/v1/projects/{project_id}/layers/{layer}/tilejson", inProject({ layer }, style)),
  );
}

/** The address in it is signed and expires, so it is fetched again now and then. */
export const tileJsonOptions = {
  placeholderData: keepPreviousData,
  staleTime: HOUR_MS,
  refetchInterval: HOUR_MS,
};

export function useTileJson(layer: string | null | undefined, style: TileStyle = {}) {
  return useProjectQuery(["tilejson", layer, style], {
    queryFn: () => fetchTileJson(layer as string, style),
    enabled: !!layer,
    ...tileJsonOptions,
  });
}

/** Shows a layer's tiles. When they change, the old picture stays until the new one is whole. */
export function useTiles(pane: string, tileJson: TileJson | undefined): void {
  const map = useMap();
  const shown = useRef<L.TileLayer>(undefined);

  useEffect(() => {
    if (!tileJson?.tiles[0]) return;
    const bounds = toLatLngBounds(tileJson.bounds);
    const next = L.tileLayer(tileJson.tiles[0], {
      pane,
      bounds,
      maxZoom: MAX_ZOOM,
      minZoom: tileJson.minzoom,
      // Well past the native zoom, so that the edges of pixels are drawn where they are.
      maxNativeZoom: tileJson.native_zoom + 4,
      className: "raster",
    }).addTo(map);
    const replace = () => {
      shown.current?.remove();
      shown.current = next;
    };
    if (shown.current && next.isLoading()) next.once("load", replace);
    else replace();
    // Removing a superseded layer also drops its requests.
    return () => {
      if (shown.current !== next) next.off("load", replace).remove();
    };
  }, [map, pane, tileJson]);

  useEffect(() => () => void shown.current?.remove(), []);
}
