/**
 * Keeps the workspace up with the other members. It asks what has changed every two seconds, and
 * not at all while the tab is hidden, so it holds none of the browser's few connections.
 */
import { queryClient } from "../api/cache";
import { api, call } from "../api/client";
import { hasStatus, isAbort, isTemporary } from "../api/errors";
import type { Job, Schemas } from "../api/types";
import { watchJobs } from "../jobs/jobs";
import { sampleQueue, samplesChanged } from "../samples/store";
import { currentProject, refresh } from "../workspace/project";

type Activity = Schemas["ProjectActivity"];
const PAUSE_MS = 2000;

export function askActivity(project_id: number, since?: number): Promise<Activity> {
  const params = { path: { project_id }, query: { since } };
  return call(api.GET("/api/v1/projects/{project_id}/activity", { params }));
}

/** `seen` was asked for before anything else, so nothing falls between it and the lists. */
export async function watchProject(seen: Activity, onOwnJob: (job: Job) => unknown): Promise<void> {
  const { project, signal } = currentProject();
  const reopen = () => queryClient.resetQueries({ queryKey: ["projects", project.id] });
  const showJobs = watchJobs(seen.jobs, onOwnJob);
  void refresh(...Object.keys(seen.versions)); // what an earlier visit cached
  for (await pause(signal); !signal.aborted; await pause(signal)) {
    try {
      const now = await askActivity(project.id, seen.revision);
      if (signal.aborted) return;
      if (now.role !== project.role) return await reopen();
      showJobs(now.jobs);
      await catchUp(seen, now);
      seen = now;
    } catch (error) {
      if (hasStatus(error, 403) || hasStatus(error, 404)) return reopen();
      if (hasStatus(error, 401) || isAbort(error)) return;
      if (!isTemporary(error)) throw error;
    }
  }
}

async function catchUp(seen: Activity, now: Activity): Promise<void> {
  const queue = sampleQueue();
  const changed = Object.keys(now.versions).filter((of) => now.versions[of] !== seen.versions[of]);
  if (changed.includes("scenes")) changed.push("results"); // a correction makes them stale
  // First, so that a sample never comes before its class.
  await refresh(...changed);
  if (now.samples ? await queue.catchUp(now.samples) : await queue.reload().then(() => true))
    samplesChanged();
}

async function pause(signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  if (!document.hidden) return;
  await new Promise((resolve) =>
    document.addEventListener("visibilitychange", resolve, { once: true, signal }),
  );
}
