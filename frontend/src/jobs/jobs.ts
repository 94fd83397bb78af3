import { queryClient } from "../api/cache";
import { api, call } from "../api/client";
import { persistently } from "../api/errors";
import type { Job, Result, Schemas, User } from "../api/types";
import { showError } from "../ui/notify";
import { currentProject, inProject, projectStore, refresh } from "../workspace/project";

/** The jobs in the tray: those under way. */
export const useJobs = projectStore<{ jobs: Record<number, Job> }>({ jobs: {} });

type UnderWay = Schemas["JobUnderWay"];
export const useOtherJobs = projectStore<{ jobs: UnderWay[] }>({ jobs: [] });
/** The ids of the jobs that this page has waited for. */
const awaited = new Set<number>();

function isActive(job: Job): boolean {
  return !["succeeded", "failed", "cancelled"].includes(job.state);
}

function show(job: Job): void {
  useJobs.setState(({ jobs }) => ({ jobs: { ...jobs, [job.id]: job } }));
}

function dismiss(id: number): void {
  useJobs.setState(({ jobs: { [id]: _, ...jobs } }) => ({ jobs }));
}

/** Waits for a job, out of sight. Throws its error if it fails, and an AbortError if cancelled. */
export async function awaitJob(started: Job, onProgress?: (job: Job) => void): Promise<Job> {
  const { signal } = currentProject();
  const request = { ...inProject({ job_id: started.id }, { wait: 1 }), signal };
  let job = started;
  awaited.add(job.id);
  onProgress?.(job);
  while (isActive(job)) {
    job = await persistently(
      () => call(api.GET("/api/v1/projects/{project_id}/jobs/{job_id}", request)),
      signal,
    );
    onProgress?.(job);
  }
  if (job.state === "cancelled") throw new DOMException("The job was cancelled.", "AbortError");
  if (job.state === "failed") throw new Error(job.error ?? "The job failed.");
  return job;
}

/** Waits for a job's first result. The signal cancels the job on the server. */
export async function awaitResult(job: Job, signal?: AbortSignal): Promise<Result> {
  const { path } = currentProject();
  // Only the server's time is lost if this fails, or if the project has been left.
  const cancel = () => path === currentProject().path && cancelJob(job.id, () => {});
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);
  try {
    return (await awaitJob(job)).results[0] as Result;
  } finally {
    signal?.removeEventListener("abort", cancel);
  }
}

/** Waits for a job with its progress in the tray, then refetches what jobs can change. */
export async function followJob(started: Job): Promise<Job> {
  try {
    const job = await awaitJob(started, show);
    await refresh("scenes", "results", "classes", "sample-sets");
    return job;
  } finally {
    dismiss(started.id);
  }
}

/**
 * Shows the jobs that this page did not start; the returned function takes each newer list. Those
 * that the user had started before the page was opened are followed to their end.
 */
export function watchJobs(first: UnderWay[], onSuccess: (job: Job) => unknown) {
  const user = queryClient.getQueryData<User>(["session"]);
  awaited.clear();
  const adopted = new Set(first.filter(({ user_id }) => user_id === user?.id));
  function update(jobs: UnderWay[]): void {
    useOtherJobs.setState({ jobs: jobs.filter(({ id }) => !awaited.has(id)) });
    for (const job of adopted) {
      if (jobs.some(({ id }) => id === job.id)) continue;
      adopted.delete(job);
      followJob(job).then(onSuccess).catch(showError);
    }
  }
  update(first);
  return update;
}

export function cancelJob(job_id: number, onError = showError): void {
  call(api.POST("/api/v1/projects/{project_id}/jobs/{job_id}/cancel", inProject({ job_id }))).catch(
    onError,
  );
}
