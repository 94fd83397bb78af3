import { all, api } from "../api/client";
import { useMaker } from "../api/operations";
import { pickedOf } from "../api/pick";
import type { Result } from "../api/types";
import { useParam } from "../app/address";
import { currentProject, inProject, useProjectQuery } from "../workspace/project";

/** Newest first. One request serves every filter. */
export function useResults(
  { kind, parent_id }: { kind?: Result["kind"]; parent_id?: number } = {},
  enabled = true,
): Result[] {
  const queryFn = () =>
    all((page) => api.GET("/api/v1/projects/{project_id}/results", inProject({}, page)));
  const { data = [] } = useProjectQuery(["results"], { queryFn, enabled });
  return data
    .filter((result) => !kind || result.kind === kind)
    .filter((result) => !parent_id || result.parent_id === parent_id)
    .toSorted((a, b) => b.id - a.id);
}

/** The finished class maps, newest first. Cloud and water masks are not among them. */
export function useClassMaps(): Result[] {
  const makerOf = useMaker();
  return useResults({ kind: "map" }).filter(
    (map) => !map.live && makerOf(map)?.group !== "prepare",
  );
}

/** The class map that is shown, assessed and shared. */
export function useClassMap(): Result | undefined {
  return pickedOf(useClassMaps(), Number(useParam("map")));
}

type Table = NonNullable<Result["table"]>;

/** The newest table of a type that belongs to the shown class map. */
export function useMapTable<Type extends Table["type"]>(type: Type) {
  const classMap = useClassMap();
  const tables = useResults({ kind: "table", parent_id: classMap?.id });
  const result = classMap && tables.find(({ table }) => table?.type === type);
  return result && { result, table: result.table as Extract<Table, { type?: Type }> };
}

export function downloadAddress(result: Result, format: string): string {
  return `api/v1/projects/${currentProject().project.id}/results/${result.id}/download?format=${format}`;
}
