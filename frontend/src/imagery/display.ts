/** How the scene is shown. The address holds it: `bands`, `clip` (percent) and `within` (a box). */
import { api, call } from "../api/client";
import type { Scene } from "../api/types";
import { useParam } from "../app/address";
import { fetchTileJson, tileJsonOptions } from "../map/tiles";
import { inProject, useProjectQuery } from "../workspace/project";

export const DEFAULT_CLIP = "2";

export function useSceneTiles(scene: Scene | undefined) {
  const [bands, clip, bbox] = [useParam("bands"), useParam("clip"), useParam("within")];
  // Roles choose the default bands; scale and offset move the stretch.
  return useProjectQuery(["tilejson", scene?.layer, scene?.bands, bands, clip, bbox], {
    ...tileJsonOptions,
    enabled: !!scene,
    async queryFn() {
      const { layer } = scene as Scene;
      if (!clip && !bbox) return fetchTileJson(layer, { bands });
      const query = { bands, bbox, percent: Number(clip ?? DEFAULT_CLIP) };
      const { low, high } = await call(
        api.GET(
          "/api/v1/projects/{project_id}/layers/{layer}/stretch",
          inProject({ layer }, query),
        ),
      );
      return fetchTileJson(layer, { bands, low: low.join(), high: high.join() });
    },
  });
}
