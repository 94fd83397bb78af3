import { queryClient } from "../api/cache";
import { all, api, call } from "../api/client";
import { pickedOf } from "../api/pick";
import type { Scene, SceneChange } from "../api/types";
import { getParam, setParams, useParam } from "../app/address";
import { zoomTo } from "../map/view";
import { inProject, projectKey, refresh, useProjectQuery } from "../workspace/project";

export function useScenesQuery() {
  const queryFn = () =>
    all((query) => api.GET("/api/v1/projects/{project_id}/scenes", inProject({}, query)));
  return useProjectQuery(["scenes"], { queryFn });
}

export function useScenes(): Scene[] {
  return useScenesQuery().data ?? [];
}

/** The scene that is shown and classified. */
export function useScene(): Scene | undefined {
  return pickedOf(useScenes(), Number(useParam("scene")));
}

export function getScene(): Scene | undefined {
  return pickedOf(
    queryClient.getQueryData<Scene[]>(projectKey("scenes")) ?? [],
    Number(getParam("scene")),
  );
}

export function showScene(id: number | undefined): void {
  setParams({ scene: id, bands: undefined, within: undefined });
}

export function zoomToScene(): void {
  const scene = getScene();
  if (scene) zoomTo(scene.bounds);
}

let lastChange: Promise<unknown> = Promise.resolve();

/** Changes go one at a time. One given as a function starts from the scene as the last left it. */
export function changeScene(
  scene_id: number,
  change: SceneChange | ((latest: Scene) => SceneChange),
): Promise<void> {
  const [request, key] = [inProject({ scene_id }), projectKey("scenes")];
  const done = lastChange.then(async () => {
    const latest = queryClient.getQueryData<Scene[]>(key)?.find(({ id }) => id === scene_id);
    const body = typeof change === "function" ? change(latest as Scene) : change;
    await call(api.PATCH("/api/v1/projects/{project_id}/scenes/{scene_id}", { ...request, body }));
    await refresh("scenes", "results");
  });
  lastChange = done.catch(() => undefined);
  return done;
}
