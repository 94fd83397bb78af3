import { api, call } from "../api/client";
import type { Result, Schemas } from "../api/types";
import { useParam } from "../app/address";
import { useMapTable } from "../classify/results";
import { followJob } from "../jobs/jobs";
import { sampleQueue } from "../samples/store";
import { inProject, projectStore } from "../workspace/project";

export const BASES = {
  design_based: { label: "Design-based", colour: "grape", headline: "Overall accuracy" },
  held_out: { label: "On test samples", colour: "forest", headline: "Overall accuracy" },
  cross_validated: { label: "Cross-validated", colour: "blue", headline: "Overall accuracy" },
  training: {
    label: "On training samples",
    colour: "orange",
    headline: "Fit to the training samples, not the map's accuracy",
  },
};

export type Rating = Schemas["Accuracy"] | Schemas["Estimate"];

/** The shown map's newest design-based estimate, then its newest other assessment. */
export function useRatings(): { result: Result; table: Rating }[] {
  return [useMapTable("estimate"), useMapTable("accuracy")].flatMap((found) => found ?? []);
}

/** The rating that is shown: the design-based one, unless the user has chosen the other. */
export function useAccuracy() {
  const [ratings, chosen] = [useRatings(), useParam("basis")];
  return ratings.find(({ table }) => table.type === chosen) ?? ratings[0];
}

interface Attempt {
  running?: boolean;
  error?: Error;
  /** It followed the making of the map, so its failure is nobody's mistake. */
  unasked?: boolean;
}

/** By map: whether an assessment is under way, or why the last one failed. */
export const useAttempts = projectStore<Record<number, Attempt>>({});

export async function assess(
  result_id: number,
  { sample_set_id, unasked }: { sample_set_id?: number; unasked?: boolean },
): Promise<void> {
  const request = { ...inProject({ result_id }), body: { sample_set_id } };
  useAttempts.setState({ [result_id]: { running: true } });
  try {
    await sampleQueue().flush();
    await call(
      api.POST("/api/v1/projects/{project_id}/results/{result_id}/assessments", request),
    ).then(followJob);
    useAttempts.setState({ [result_id]: {} });
  } catch (error) {
    useAttempts.setState({ [result_id]: { error: error as Error, unasked } });
  }
}
