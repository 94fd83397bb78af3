import type { Result, Scene } from "../api/types";
import { useResults } from "../classify/results";
import { lastStep, madeFrom } from "../derived/lineage";
import { currentProject } from "../workspace/project";
import { spansDates } from "./bands";
import { useScenes } from "./scenes";

/** A scene, or a dated stack that stands for one. */
export type Imagery = Pick<Scene, "name" | "layer" | "bands" | "bounds" | "date">;

/** Labellers may fetch no result. */
function useReadableResults(): Result[] {
  return useResults({}, currentProject().project.role !== "labeller");
}

/**
 * The scenes, this one first. Some files have a band for each date and do not name the dates.
 * Only a dated stack knows them, so the newest stack of such a scene follows it.
 */
export function useImagery(firstId?: number | null): Imagery[] {
  const stacks = useReadableResults().filter((result) => lastStep(result)?.op === "time_series");
  const found = useScenes()
    .toSorted((a, b) => Number(b.id === firstId) - Number(a.id === firstId))
    .flatMap((scene) => {
      const dated = scene.date || spansDates(scene.bands);
      const stack = !dated && stacks.find(({ scene_ids }) => scene_ids.includes(scene.id));
      return stack ? [scene, stack] : [scene];
    });
  return [...new Set(found)] as Imagery[];
}

/** The dates of the stack that a map was made from, in order; none for a map of one scene. */
export function useMappedDates(mapId: number | null): string[] {
  const results = useReadableResults();
  const map = results.find(({ id }) => id === mapId);
  const stack = results.find((each) => map && madeFrom(map, each) && spansDates(each.bands ?? []));
  return [...new Set(stack?.bands?.flatMap(({ date }) => date ?? []))].sort();
}
