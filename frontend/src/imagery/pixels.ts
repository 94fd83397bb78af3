import { keepPreviousData } from "@tanstack/react-query";
import type L from "leaflet";
import { api, call } from "../api/client";
import { inProject, projectKey } from "../workspace/project";

/** The query for one layer's values at a place. */
export function pixelQuery(layer: string | null | undefined, { lng: lon, lat }: L.LatLng) {
  const route = "/api/v1/projects/{project_id}/layers/{layer}/pixel";
  return {
    queryKey: projectKey("pixel", layer, lon, lat),
    queryFn: ({ signal }: { signal: AbortSignal }) =>
      call(api.GET(route, { ...inProject({ layer: layer as string }, { lon, lat }), signal })),
    enabled: !!layer,
    placeholderData: keepPreviousData,
  };
}
