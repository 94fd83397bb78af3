import { queryClient } from "../api/cache";
import { all, api } from "../api/client";
import { pickedOf } from "../api/pick";
import type { LegendClass } from "../api/types";
import { inProject, projectKey, useProjectQuery } from "../workspace/project";
import { usePicked } from "./store";

const NONE: LegendClass[] = [];

async function fetchClasses(): Promise<LegendClass[]> {
  const classes = await all((query) =>
    api.GET("/api/v1/projects/{project_id}/classes", inProject({}, query)),
  );
  classes.sort((a, b) => a.code - b.code);
  const subClasses = (id: number | null) => classes.filter(({ parent_id }) => parent_id === id);
  return subClasses(null).flatMap((each) => [each, ...subClasses(each.id)]);
}

/** The legend, in code order, with sub-classes after their map class. */
export function useClasses(): LegendClass[] {
  return useProjectQuery(["classes"], { queryFn: fetchClasses }).data ?? NONE;
}

export function getClasses(): LegendClass[] {
  return queryClient.getQueryData(projectKey("classes")) ?? NONE;
}

export function useActiveClass(): LegendClass | undefined {
  return pickedOf(useClasses(), usePicked().classId);
}
