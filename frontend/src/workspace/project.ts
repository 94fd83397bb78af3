/** The open project, and state and queries that live as long as it is open. */
import { type UseQueryOptions, useQuery } from "@tanstack/react-query";
import { create } from "zustand";
import { queryClient } from "../api/cache";
import type { Project } from "../api/types";

interface OpenProject {
  project: Project;
  /** Path parameters for the API. */
  path: { project_id: number };
  /** Aborts when the user leaves the project. Long work takes it, with `path`, before it starts. */
  signal: AbortSignal;
  /** Names this project in localStorage; an id alone recurs when the data folder changes. */
  storageKey: string;
}

let current: OpenProject;
const resets: (() => void)[] = [];

export function currentProject(): OpenProject {
  return current;
}

/** Returns the function that closes it. */
export function openProject(project: Project): () => void {
  const controller = new AbortController();
  current = {
    project,
    path: { project_id: project.id },
    signal: controller.signal,
    storageKey: `vereda/${project.id}@${project.created_at}`,
  };
  for (const reset of resets) reset();
  return () => controller.abort();
}

/** The `params` of a request in the open project: `api.GET(route, inProject({ scene_id }))`. */
export function inProject<Path extends object, Query = undefined>(path?: Path, query?: Query) {
  return { params: { path: { ...current.path, ...(path as Path) }, query: query as Query } };
}

/** A store that starts afresh in each project or, given a name, as this browser last left it. */
export function projectStore<State extends object>(initial: State, rememberAs?: string) {
  const store = create<State>(() => initial);
  const key = () => `${current.storageKey}/${rememberAs}`;
  resets.push(() => {
    const remembered = rememberAs && localStorage.getItem(key());
    store.setState({ ...initial, ...(remembered && JSON.parse(remembered)) }, true);
  });
  if (rememberAs) store.subscribe((state) => localStorage.setItem(key(), JSON.stringify(state)));
  return store;
}

export function projectKey(...key: unknown[]): unknown[] {
  return ["project", current.project.id, ...key];
}

export function useProjectQuery<T>(key: unknown[], options: Omit<UseQueryOptions<T>, "queryKey">) {
  return useQuery({ queryKey: projectKey(...key), ...options });
}

/** Refetches the open project's queries whose keys begin with one of these names. */
export async function refresh(...names: string[]): Promise<void> {
  await Promise.all(
    names.map((name) => queryClient.invalidateQueries({ queryKey: projectKey(name) })),
  );
}
