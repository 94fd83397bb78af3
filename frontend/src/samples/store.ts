/** The open project's sample queue, and what the user has picked and selected. */
import type { Geometry } from "geojson";
import { useSyncExternalStore } from "react";
import { queryClient } from "../api/cache";
import { all, api, call } from "../api/client";
import type { Sample, SampleEdits, User } from "../api/types";
import { canEdit, whyReadOnly } from "../team/rights";
import { showError } from "../ui/notify";
import { currentProject, projectStore, refresh } from "../workspace/project";
import type { Saved } from "./queue/changes";
import { Outbox } from "./queue/outbox";
import { SampleQueue, type SampleServer } from "./queue/SampleQueue";

export const usePicked = projectStore<{ classId?: number; setId?: number }>({}, "picked");
export const useSelection = projectStore<{ keys: ReadonlySet<string> }>({ keys: new Set() });

/** How often the server's samples have changed, by this page's edits or by other members'. */
export const useSaves = projectStore({ count: 0 });

/** Proxies limit the length of an address. */
const IDS_PER_ADDRESS = 250;

let queue: SampleQueue;

export function sampleQueue(): SampleQueue {
  return queue;
}

/** Reads from the queue, and renders again when the answer changes; it must not be a new object. */
export function useQueue<T>(read: (queue: SampleQueue) => T): T {
  return useSyncExternalStore(queue.subscribe, () => read(queue));
}

function toSaved({
  id,
  geometry,
  properties: { revision, class_id, set_id, name },
}: Sample): Saved {
  return { id, revision, value: { geometry: geometry as Geometry, class_id, set_id, name } };
}

function sampleServer(path: { project_id: number }): SampleServer {
  return {
    async list(ids) {
      const listed = (id?: number[]) =>
        all((page) =>
          api.GET("/api/v1/projects/{project_id}/samples", {
            params: { path, query: { ...page, id } },
          }),
        );
      if (!ids) return (await listed()).map(toSaved);
      const requests = Array.from({ length: Math.ceil(ids.length / IDS_PER_ADDRESS) }, (_, part) =>
        listed(ids.slice(part * IDS_PER_ADDRESS, (part + 1) * IDS_PER_ADDRESS)),
      );
      return (await Promise.all(requests)).flat().map(toSaved);
    },
    async edit(request) {
      const { created, updated, restored, deleted } = await call(
        api.POST("/api/v1/projects/{project_id}/samples/edits", {
          params: { path },
          body: request as SampleEdits,
        }),
      );
      return {
        created: created.map(toSaved),
        changed: [...updated, ...restored].map(toSaved),
        deleted,
      };
    },
  };
}

/** Maps made from the earlier samples are now stale. The queue keeps its own counts. */
export function samplesChanged(): void {
  useSaves.setState(({ count }) => ({ count: count + 1 }));
  void refresh("results");
}

export function openSamples(): void {
  const { path, signal, storageKey } = currentProject();
  const user = queryClient.getQueryData<User>(["session"]);
  const opened = new SampleQueue({
    server: sampleServer(path),
    outbox: new Outbox(localStorage, `${storageKey}/edits/${user?.id}/`),
    signal,
    readOnly: canEdit() ? undefined : whyReadOnly(),
    onSaved: samplesChanged,
    onProblem: showError,
  });
  queue = opened;
  opened.subscribe((changed) => {
    const { keys } = useSelection.getState();
    if (!changed.some((key) => keys.has(key) && !opened.samples.has(key))) return;
    useSelection.setState({ keys: new Set([...keys].filter((key) => opened.samples.has(key))) });
  });
  addEventListener("beforeunload", (event) => opened.unsavedCount && event.preventDefault(), {
    signal,
  });
  void opened.reload();
}
