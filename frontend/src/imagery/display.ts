/** How the scene is shown. The address holds it: `bands`, `clip` (percent) and `within` (a box). */
import { api, call } from "../api/client";
import type { Scene } from "../api/types";
import { useParam } from "../app/address";
import { fetchTileJson, tileJsonOptions } from "../map/tiles";
import { inProject, useProjectQuery } from "../workspace/project";

export const DEFAULT_CLIP = "2";

/** The widest stretch, in spans from the 2nd to the 75th percentile. Clear scenes stay near it. */
const CLEAR_SPREAD = 3;

function fetchStretch(layer: string, query: { bands?: string; bbox?: string; percent: number }) {
  const route = "/api/v1/projects/{project_id}/layers/{layer}/stretch";
  return call(api.GET(route, inProject({ layer }, query)));
}

/** Stretched for the ground, which cloud over up to a quarter of the scene would leave dark. */
export async function fetchGroundTileJson(layer: string, bands: string | undefined) {
  const [usual, middle] = await Promise.all([
    fetchStretch(layer, { bands, percent: Number(DEFAULT_CLIP) }),
    fetchStretch(layer, { bands, percent: 25 }),
  ]);
  const high = usual.high.map((top, band) => {
    const [low = 0, upperQuartile = 0] = [usual.low[band], middle.high[band]];
    return upperQuartile > low ? Math.min(top, low + CLEAR_SPREAD * (upperQuartile - low)) : top;
  });
  return fetchTileJson(layer, { bands, low: usual.low.join(), high: high.join() });
}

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
      const { low, high } = await fetchStretch(layer, query);
      return fetchTileJson(layer, { bands, low: low.join(), high: high.join() });
    },
  });
}
