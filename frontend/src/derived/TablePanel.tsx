import { Select, Table, Text } from "@mantine/core";
import { Table2 } from "lucide-react";
import { api, call } from "../api/client";
import type { Result } from "../api/types";
import { useResults } from "../classify/results";
import { SceneCurve } from "../ensemble/SceneCurve";
import { QualityTable, ShownFusionQuality } from "../fusion/QualityTable";
import { TimeSignatures } from "../series/TimeSignatures";
import { TableFooter } from "../templates/TableFooter";
import { Empty } from "../ui/Empty";
import { count } from "../ui/format";
import { ErrorNote } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { inProject, useProjectQuery } from "../workspace/project";
import { lastStep } from "./lineage";
import { selectResult, useShownResult } from "./results";

const MOST_ROWS = 500;
const SHOWN_ELSEWHERE: unknown[] = ["areas", "accuracy", "estimate", "comparison"];

export function TablePanel() {
  const result = useShownResult();
  return (
    <>
      <TablePicker shown={result} />
      <Shown result={result} />
      {result?.table && <TableFooter result={result} />}
    </>
  );
}

function TablePicker({ shown }: { shown: Result | undefined }) {
  const tables = useResults({ kind: "table" }).filter(
    ({ table }) => !SHOWN_ELSEWHERE.includes(table?.type),
  );
  if (!tables.length || shown?.live) return null;
  return (
    <Select
      size="xs"
      aria-label="Shown table"
      placeholder="Choose a table"
      data={tables.map(({ id, name }) => ({ value: id, label: name }))}
      value={tables.find(({ id }) => id === shown?.id)?.id ?? null}
      onChange={(id) => selectResult(tables.find((table) => table.id === id))}
    />
  );
}

function Shown({ result }: { result: Result | undefined }) {
  if (lastStep(result)?.op === "fuse") return <ShownFusionQuality />;
  if (result?.table?.type === "fusion_quality") return <QualityTable quality={result.table} />;
  if (result?.table?.type === "scene_curve") return <SceneCurve table={result.table} />;
  if (result?.table?.type === "time_signatures")
    return <TimeSignatures result={result} table={result.table} />;
  if (!result?.table)
    return <Empty icon={Table2}>When an operation makes a table, it is shown here.</Empty>;
  return <Rows result={result} />;
}

function Rows({ result }: { result: Result }) {
  const route = "/api/v1/projects/{project_id}/results/{result_id}/rows";
  const { data, error } = useProjectQuery(["rows", result.id], {
    queryFn: () => call(api.GET(route, inProject({ result_id: result.id }))),
  });
  const [head, ...body] = (data ?? []).slice(0, MOST_ROWS + 1).map((row) => row.map(text));
  return (
    <>
      <Text size="sm" fw={500}>
        {result.name}
      </Text>
      <ErrorNote error={error} />
      <Table.ScrollContainer minWidth={0} type="native">
        <Table className="figures any-table" fz="xs" data={{ head, body }} />
      </Table.ScrollContainer>
      {data && data.length > MOST_ROWS + 1 && (
        <Hint>These are the first {count(MOST_ROWS)} rows. The download has them all.</Hint>
      )}
    </>
  );
}

function text(cell: string | number | null): string {
  if (typeof cell !== "number") return cell ?? "";
  return cell.toLocaleString("en", { maximumFractionDigits: Math.abs(cell) < 1000 ? 3 : 1 });
}
