import { queryClient } from "../api/cache";
import { all, api, call } from "../api/client";
import { pickedOf } from "../api/pick";
import type { SampleSet } from "../api/types";
import { useClassifySettings } from "../classify/settings";
import { inProject, projectKey, refresh, useProjectQuery } from "../workspace/project";
import { useClasses } from "./classes";
import { usePicked, useQueue } from "./store";

const NONE: SampleSet[] = [];

export function useSets(): SampleSet[] {
  const queryFn = () =>
    all((query) => api.GET("/api/v1/projects/{project_id}/sample-sets", inProject({}, query)));
  return useProjectQuery(["sample-sets"], { queryFn }).data ?? NONE;
}

export function getSets(): SampleSet[] {
  return queryClient.getQueryData(projectKey("sample-sets")) ?? NONE;
}

/** The set that new samples go into. */
export function useActiveSet(): SampleSet | undefined {
  return pickedOf(useSets(), usePicked().setId);
}

export function useTrainingSets(): SampleSet[] {
  return useSets().filter((set) => set.purpose === "training");
}

/** The set that classifiers learn from. */
export function useTrainingSet(): SampleSet | undefined {
  return pickedOf(useTrainingSets(), useClassifySettings().setId);
}

export function useTrainedClassCount(): number {
  const classes = useClasses();
  const set = useTrainingSet();
  return useQueue((queue) => classes.filter(({ id }) => set && queue.count(set.id, id)).length);
}

export async function addTestSet(): Promise<number> {
  const body = { name: "Test", purpose: "test" } as const;
  const route = "/api/v1/projects/{project_id}/sample-sets";
  const { id } = await call(api.POST(route, { ...inProject(), body }));
  await refresh("sample-sets");
  return id;
}

export function setOptions(sets: SampleSet[]) {
  return sets.map(({ id, name }) => ({ value: id, label: name }));
}
