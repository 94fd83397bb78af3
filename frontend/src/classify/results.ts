import { all, api } from "../api/client";
import { pickedOf } from "../api/pick";
import type { Result } from "../api/types";
import { useParam } from "../app/address";
import { inProject, useProjectQuery } from "../workspace/project";

function useResults(
  filter: { kind: Result["kind"]; parent_id?: number },
  enabled = true,
): Result[] {
  const queryFn = () =>
    all((page) =>
      api.GET("/api/v1/projects/{project_id}/results", inProject({}, { ...page, ...filter })),
    );
  const { data = [] } = useProjectQuery(["results", filter], { queryFn, enabled });
  return data.toSorted((a, b) => b.id - a.id);
}

/** The finished class maps, newest first. */
export function useClassMaps(): Result[] {
  return useResults({ kind: "map" }).filter((result) => !result.live);
}

/** The class map that is shown, assessed and shared. */
export function useClassMap(): Result | undefined {
  return pickedOf(useClassMaps(), Number(useParam("map")));
}

type Table = NonNullable<Result["table"]>;

/** The newest table of a type that belongs to the shown class map. */
export function useMapTable<Type extends Table["type"]>(type: Type) {
  const classMap = useClassMap();
  const tables = useResults({ kind: "table", parent_id: classMap?.id }, !!classMap);
  const result = tables.find(({ table }) => table?.type === type);
  return result && { result, table: result.table as Extract<Table, { type?: Type }> };
}
