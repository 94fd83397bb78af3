/** The scene's stored segmentations, and the one that is being tried on the view. */
import { keepPreviousData } from "@tanstack/react-query";
import { pickedOf } from "../api/pick";
import type { Result } from "../api/types";
import { useResults } from "../classify/results";
import type { RecipeRun } from "../derived/recipe";
import { preview } from "../derived/run";
import { useScene } from "../imagery/scenes";
import { setLook } from "../map/Layers";
import { projectStore, useProjectQuery } from "../workspace/project";

export const useSegmentChoice = projectStore<{ id?: number; outlined: boolean }>(
  { outlined: true },
  "segments",
);

/** While the form is open: what is to be previewed, once that is known. */
export const useTrial = projectStore<{ open: boolean; run?: RecipeRun }>({ open: false });

export function useSegmentations(): Result[] {
  const scene = useScene();
  return useResults({ kind: "segments" }).filter(
    ({ scene_ids }) => scene && scene_ids.includes(scene.id),
  );
}

export function useSegments(): Result | undefined {
  return pickedOf(useSegmentations(), useSegmentChoice().id);
}

export function showOutlines(outlined: boolean): void {
  useSegmentChoice.setState({ outlined });
  if (outlined) setLook("segments", { visible: true });
}

/** A short job's result, which stays until the next is ready. One that is overtaken is cancelled. */
export function useLiveResult(run: RecipeRun | undefined) {
  return useProjectQuery(["segment-preview", run], {
    queryFn: ({ signal }) => preview(run as RecipeRun, signal),
    enabled: !!run,
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  });
}

/** The layer whose outlines are on the map. */
export function useOutlinedLayer(): string | undefined {
  const { open, run } = useTrial();
  const tried = useLiveResult(run).data;
  const stored = useSegments();
  const { outlined } = useSegmentChoice();
  return (open ? tried : outlined ? stored : undefined)?.layer ?? undefined;
}
