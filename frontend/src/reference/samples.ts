import { all, api, call } from "../api/client";
import { pickedOf } from "../api/pick";
import type { Schemas } from "../api/types";
import { setParams, useParam } from "../app/address";
import { followJob } from "../jobs/jobs";
import { inProject, refresh, useProjectQuery } from "../workspace/project";

export type ReferenceSample = Schemas["ReferenceSampleInfo"];
export const SAMPLES = "/api/v1/projects/{project_id}/reference-samples";
export const SAMPLE = `${SAMPLES}/{sample_id}` as const;

/** Newest first. */
export function useReferenceSamples() {
  const queryFn = async () =>
    (await all((page) => api.GET(SAMPLES, inProject({}, page)))).toReversed();
  return useProjectQuery(["reference-samples"], { queryFn, refetchInterval: 30_000 });
}

export function useReferenceSample(): ReferenceSample | undefined {
  return pickedOf(useReferenceSamples().data ?? [], Number(useParam("reference")));
}

export function ofSample({ id }: ReferenceSample) {
  return inProject({ sample_id: id });
}

/** New labels make estimates stale, so results are fetched again too. */
export function refreshSamples(): Promise<void> {
  return refresh("reference-samples", "results");
}

export async function estimate(sample: ReferenceSample, map_id: number): Promise<void> {
  const request = { ...ofSample(sample), body: { map_id } };
  await call(api.POST(`${SAMPLE}/estimates`, request)).then(followJob);
  setParams({ basis: undefined, panel: "matrix" });
}

export async function deleteSample(sample: ReferenceSample): Promise<void> {
  await call(api.DELETE(SAMPLE, ofSample(sample)));
  await refreshSamples();
}
