/** The project's procedures, and changes to the open one: shown at once, and saved in order. */
import { queryClient } from "../api/cache";
import { all, api, call } from "../api/client";
import { persistently } from "../api/errors";
import { getParam, useParam } from "../app/address";
import { showError } from "../ui/notify";
import {
  currentProject,
  inProject,
  projectKey,
  projectStore,
  refresh,
  useProjectQuery,
} from "../workspace/project";
import type { Work } from "./steps";

export interface Procedure extends Work {
  id: number;
  name: string;
  notes: string[];
  revision: number;
}

export const ROUTE = "/api/v1/projects/{project_id}/procedures/{procedure_id}";
const MOST_UNDONE = 200;

/** By procedure: the state that the server has yet to confirm. */
const useUnsaved = projectStore<Record<number, Procedure | undefined>>({});
const useHistories = projectStore<Record<number, { past: Procedure[]; future: Procedure[] }>>({});
const NO_HISTORY = { past: [], future: [] };

export function useProcedures(): Procedure[] {
  const queryFn = () =>
    all((query) => api.GET("/api/v1/projects/{project_id}/procedures", inProject({}, query)));
  const saved = (useProjectQuery(["procedures"], { queryFn }).data ?? []) as Procedure[];
  const unsaved = useUnsaved();
  return saved.map((each) => unsaved[each.id] ?? each);
}

export function useProcedure(): Procedure | undefined {
  const id = Number(useParam("procedure"));
  return useProcedures().find((each) => each.id === id);
}

export function getProcedure(): Procedure | undefined {
  const id = Number(getParam("procedure"));
  const saved = queryClient.getQueryData<Procedure[]>(projectKey("procedures"));
  return useUnsaved.getState()[id] ?? saved?.find((each) => each.id === id);
}

export function useIsSaving(): boolean {
  return useUnsaved((unsaved) => Object.values(unsaved).some(Boolean));
}

export function useHistory(id: number) {
  return useHistories((histories) => histories[id]) ?? NO_HISTORY;
}

export function change(changes: Partial<Procedure>): void {
  const now = getProcedure();
  if (!now) return;
  // Undo does not reach back past a teammate's change.
  const ours =
    useUnsaved.getState()[now.id] || lastMade.get(projectKey(now.id).join()) === now.revision;
  const { past } = (ours && useHistories.getState()[now.id]) || NO_HISTORY;
  useHistories.setState({ [now.id]: { past: [...past.slice(-MOST_UNDONE), now], future: [] } });
  put({ ...now, ...changes });
}

/** Undo takes a state from the past, and redo one from the future. */
export function travel(from: "past" | "future"): void {
  const now = getProcedure();
  const history = now && useHistories.getState()[now.id];
  const then = history?.[from].at(-1);
  if (!now || !history || !then) return;
  const to = from === "past" ? "future" : "past";
  useHistories.setState({
    [now.id]: { ...history, [from]: history[from].slice(0, -1), [to]: [...history[to], now] },
  });
  // From the last revision that this browser made, so that a teammate's work is not undone unseen.
  put({ ...then, revision: lastMade.get(projectKey(now.id).join()) ?? now.revision });
}

const lastMade = new Map<string, number>();
let saving: Promise<void> = Promise.resolve();

/** Resolves once the server has every change so far. */
export function whenSaved(): Promise<void> {
  return saving;
}

function put(wanted: Procedure): void {
  const underWay = !!useUnsaved.getState()[wanted.id];
  useUnsaved.setState({ [wanted.id]: wanted });
  if (underWay) return;
  const request = { ...inProject({ procedure_id: wanted.id }), signal: currentProject().signal };
  const sent = send(wanted.id, wanted.revision, request).catch(async (error) => {
    if (request.signal.aborted) return;
    showError(error);
    await refresh("procedures");
    useUnsaved.setState({ [wanted.id]: undefined });
    useHistories.setState({ [wanted.id]: NO_HISTORY });
  });
  saving = saving.then(() => sent);
}

async function send(
  id: number,
  from: number,
  request: { params: { path: { project_id: number; procedure_id: number } }; signal: AbortSignal },
): Promise<void> {
  const [queryKey, own] = [projectKey("procedures"), projectKey(id).join()];
  let revision = from;
  for (let wanted = useUnsaved.getState()[id]; wanted; wanted = useUnsaved.getState()[id]) {
    const { name, inputs, steps, notes } = wanted;
    const body = { revision, name, inputs, steps, notes };
    const patch = () => call(api.PATCH(ROUTE, { ...request, body }));
    const saved = (await persistently(patch, request.signal)) as Procedure;
    revision = saved.revision;
    lastMade.set(own, revision);
    await queryClient.cancelQueries({ queryKey });
    queryClient.setQueryData<Procedure[]>(queryKey, (list) =>
      list?.map((each) => (each.id === id ? saved : each)),
    );
    if (useUnsaved.getState()[id] === wanted) useUnsaved.setState({ [id]: undefined });
  }
}
