import { api, call } from "../api/client";
import type { Result } from "../api/types";
import { useResults } from "../classify/results";
import { followJob } from "../jobs/jobs";
import { showPanel } from "../workspace/frame";
import { inProject } from "../workspace/project";

/** The project's sets of zones, as a `Select` takes them, newest first. */
export function useZoneOptions() {
  return useResults({ kind: "samples" })
    .filter(({ step }) => step === "zones")
    .map(({ id, name }) => ({ value: id, label: name }));
}

export async function measureZones(classMap: Result, zones_id: number): Promise<void> {
  const request = { ...inProject({ result_id: classMap.id }), body: { zones_id } };
  await call(
    api.POST("/api/v1/projects/{project_id}/results/{result_id}/zone-areas", request),
  ).then(followJob);
  showPanel("change");
}
