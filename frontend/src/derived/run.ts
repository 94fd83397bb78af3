import { useDebouncedValue } from "@mantine/hooks";
import { api, call } from "../api/client";
import type { Job, Result } from "../api/types";
import { awaitResult, followJob } from "../jobs/jobs";
import { sampleQueue } from "../samples/store";
import { inProject, useProjectQuery } from "../workspace/project";
import type { RecipeRun } from "./recipe";

export async function start(body: RecipeRun): Promise<Job> {
  const request = { ...inProject(), body };
  if (Object.values(body.inputs).some((input) => input.sample_set_id)) await sampleQueue().flush();
  return call(api.POST("/api/v1/projects/{project_id}/jobs", request));
}

/** Computes and keeps a result, with its progress in the tray. */
export async function keep(run: RecipeRun, name: string): Promise<Result> {
  const job = await followJob(await start({ ...run, name: name.slice(0, 200) }));
  return job.results[0] as Result;
}

/** A result that is not kept, and whose pixels are computed as they are viewed. */
export async function preview(run: RecipeRun, signal?: AbortSignal): Promise<Result> {
  return awaitResult(await start({ ...run, live: true }), signal);
}

/** Previews a request once it has stopped changing. One that is overtaken is cancelled. */
export function usePreview(run: RecipeRun | undefined) {
  const wanted = run && JSON.stringify(run);
  const [settled] = useDebouncedValue(wanted, 250);
  const current = settled === wanted;
  const query = useProjectQuery(["operation-preview", settled], {
    queryFn: ({ signal }) => preview(JSON.parse(settled as string), signal),
    enabled: !!settled,
    staleTime: Infinity,
    gcTime: 0,
  });
  return {
    result: current ? query.data : undefined,
    error: current ? query.error : null,
    busy: !!wanted && (!current || query.isPending),
  };
}
