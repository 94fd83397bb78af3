import { Box } from "@mantine/core";
import { useIntersection } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { api, call } from "../api/client";
import { lazily } from "../ui/lazily";

const StillMap = lazily(async () => (await import("../map/StillMap")).StillMap);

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
  const seen = useIntersection();
  const { data: tiles } = useQuery({
    queryKey: ["projects", projectId, "picture"],
    queryFn: () => firstSceneTiles(projectId),
    enabled: !!seen.entry?.isIntersecting,
    staleTime: 0,
  });

  return (
    <Box ref={seen.ref} h={140} bg="var(--map-ground)" inert style={{ isolation: "isolate" }}>
      {tiles && <StillMap tiles={tiles} />}
    </Box>
  );
}
