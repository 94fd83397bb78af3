import { Box } from "@mantine/core";
import { useIntersection, useMergedRef } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import L from "leaflet";
import { useEffect, useRef } from "react";
import { api, call } from "../api/client";
import { toLatLngBounds } from "../map/view";

async function firstSceneTiles(project_id: number) {
  const params = { path: { project_id }, query: { limit: 1 } };
  const [scene] = (await call(api.GET("/api/v1/projects/{project_id}/scenes", { params }))).items;
  if (!scene) return null;
  const path = { project_id, layer: scene.layer };
  return call(
    api.GET("/api/v1/projects/{project_id}/layers/{layer}/tilejson", { params: { path } }),
  );
}

/** The middle of a project's first scene, fetched once its card scrolls into view. */
export function ProjectPicture({ projectId }: { projectId: number }) {
  const element = useRef<HTMLDivElement>(null);
  const seen = useIntersection();
  const { data: tiles } = useQuery({
    queryKey: ["projects", projectId, "picture"],
    queryFn: () => firstSceneTiles(projectId),
    enabled: !!seen.entry?.isIntersecting,
    staleTime: 0,
  });

  useEffect(() => {
    if (!element.current || !tiles?.tiles[0]) return;
    const map = L.map(element.current, {
      zoomControl: false,
      attributionControl: false,
      keyboard: false,
    });
    const bounds = toLatLngBounds(tiles.bounds);
    map.setView(bounds.getCenter(), map.getBoundsZoom(bounds, true));
    L.tileLayer(tiles.tiles[0], { bounds, maxZoom: 24 }).addTo(map);
    return () => void map.remove();
  }, [tiles]);

  return (
    <Box
      ref={useMergedRef(element, seen.ref)}
      h={140}
      bg="var(--map-ground)"
      inert
      style={{ isolation: "isolate" }}
    />
  );
}
