import type { Readable } from "openapi-typescript-helpers";
import { api, call } from "../api/client";
import { pickedOf } from "../api/pick";
import type { components } from "../api/schema.gen";
import type { Result } from "../api/types";
import { setParams, useParam } from "../app/address";
import { useClassMaps, useResults } from "../classify/results";
import { lastStep } from "../derived/lineage";
import { followJob } from "../jobs/jobs";
import { sampleQueue } from "../samples/store";
import { showError } from "../ui/notify";
import { showPanel } from "../workspace/frame";
import { inProject, projectStore } from "../workspace/project";

export type ComparisonRequest = components["schemas"]["ComparisonRequest"];
export type ComparisonTable = Readable<components["schemas"]["Comparison"]>;
export type Entry = ComparisonTable["entries"][number];
export type Comparison = Result & { table: ComparisonTable };

/** Newest first. */
export function useComparisons(): Comparison[] {
  return useResults({ kind: "table" }).filter(
    (result): result is Comparison => result.table?.type === "comparison",
  );
}

export function useComparison(): Comparison | undefined {
  return pickedOf(useComparisons(), Number(useParam("comparison")));
}

/** Resolves once the job has been accepted; its table opens when it ends. */
export async function startComparison(body: ComparisonRequest): Promise<void> {
  const request = { ...inProject(), body };
  await sampleQueue().flush();
  const job = await call(api.POST("/api/v1/projects/{project_id}/comparisons", request));
  followJob(job)
    .then(({ results }) => {
      setParams({ comparison: results[0]?.id });
      showPanel("comparison");
    })
    .catch(showError);
}

/** The id of the whole map that was made for each entry. */
const useMade = projectStore<Record<string, number>>({}, "compared-maps");

export function useEntryMap(comparison: Comparison, entry: number): Result | undefined {
  const id = useMade((made) => made[`${comparison.key}/${entry}`]);
  // A comparison of finished maps reads them from steps, and its job may have kept them.
  const step = [lastStep(comparison)?.inputs?.maps].flat()[entry];
  const kept = (map: Result) => map.job_id === comparison.job_id && map.step === step;
  return useClassMaps().find((map) => map.id === id || kept(map));
}

export async function makeEntryMap(comparison: Comparison, entry: number) {
  const route = "/api/v1/projects/{project_id}/results/{result_id}/entries/{entry}/map";
  const started = await call(api.POST(route, inProject({ result_id: comparison.id, entry })));
  const job = await followJob(started);
  useMade.setState({ [`${comparison.key}/${entry}`]: job.results[0]?.id as number });
  return job;
}
