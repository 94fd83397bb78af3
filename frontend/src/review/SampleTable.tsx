import { Group, Pagination, Table, Text, UnstyledButton } from "@mantine/core";
import { ArrowDown, ArrowUp } from "lucide-react";
import { useMemo, useState } from "react";
import { useClassification } from "../classify/run";
import type { TableOf } from "../preview/following";
import { useSampleCheck } from "../preview/live";
import { useActiveSet } from "../samples/sets";
import { useQueue, useSelection } from "../samples/store";
import { count, plural, sentence } from "../ui/format";
import { Hint } from "../ui/Section";
import { ClassLabel } from "../ui/Swatch";
import { Answer } from "./Answer";
import { useClassesByCode, useStatistics } from "./questions";
import { type Row, sampleRows, sortRows } from "./rows";
import { type Column, showSample, useNativeZoom, useTableOrder } from "./showing";

const PAGE_ROWS = 100;
const COLUMNS: Column[] = ["sample", "class", "pixels", "problems"];

export function SampleTable() {
  return (
    <div className="review-panel">
      <Answer to={useStatistics(true)}>{(table) => <Rows statistics={table} />}</Answer>
    </div>
  );
}

function Rows({ statistics }: { statistics: TableOf<"sample_statistics"> }) {
  const set = useActiveSet();
  const { request } = useClassification();
  const check = useSampleCheck(request?.sample_set_id === set?.id ? request : undefined);
  const doubts = check.table?.doubts;
  const classes = useClassesByCode();
  const order = useTableOrder();
  const nativeZoom = useNativeZoom();
  const [wantedPage, setPage] = useState(1);
  const rows = useMemo(
    () => sortRows(sampleRows(statistics, doubts ?? [], classes), order),
    [statistics, doubts, classes, order],
  );
  const pages = Math.ceil(rows.length / PAGE_ROWS);
  const page = Math.min(wantedPage, pages);
  const unlisted = (check.table?.doubt_count ?? 0) - (doubts?.length ?? 0);
  const troubled = rows.filter(({ problems, doubt }) => problems.length || doubt).length;

  function sort(by: Column) {
    const descending = by === order.by ? !order.descending : by === "problems";
    useTableOrder.setState({ by, descending });
    setPage(1);
  }
  const Arrow = order.descending ? ArrowDown : ArrowUp;
  const direction = order.descending ? "descending" : "ascending";
  return (
    <>
      <Hint>
        {plural(rows.length, "sample")} in {set?.name}
        {check.dated
          ? ". Checking the labels…"
          : `, ${troubled ? count(troubled) : "none"} to check. Click one to go there.`}
      </Hint>
      {unlisted > 0 && <Hint>The model doubts {count(unlisted)} more, less strongly.</Hint>}
      {check.error && <Hint>The labels were not checked. {check.error.message}</Hint>}
      <Table className="sample-table" aria-label="Samples" stickyHeader stickyHeaderOffset={-4}>
        <Table.Thead>
          <Table.Tr>
            {COLUMNS.map((column) => (
              <Table.Th key={column} aria-sort={column === order.by ? direction : undefined}>
                <UnstyledButton fz="inherit" onClick={() => sort(column)}>
                  {sentence(column)} {column === order.by && <Arrow size={11} />}
                </UnstyledButton>
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS).map((row) => (
            <SampleRow key={row.id} row={row} onShow={() => showSample(row.id, nativeZoom)} />
          ))}
        </Table.Tbody>
      </Table>
      {pages > 1 && (
        <Pagination size="sm" mx="auto" total={pages} value={page} onChange={setPage} />
      )}
    </>
  );
}

function SampleRow({ row, onShow }: { row: Row; onShow: () => void }) {
  const key = useQueue((queue) => queue.keyOf(row.id));
  const name = useQueue((queue) => queue.samples.get(key)?.name);
  const selected = useSelection(({ keys }) => keys.has(key));
  const { doubt } = row;
  return (
    <Table.Tr data-active={selected} onClick={onShow}>
      <Table.Td>
        <UnstyledButton fz="inherit" aria-label={`Go to sample ${row.id}`}>
          {row.id}
        </UnstyledButton>
        {name && (
          <Text size="xs" c="dimmed" truncate title={name}>
            {name}
          </Text>
        )}
      </Table.Td>
      <Table.Td>{row.legendClass && <ClassLabel {...row.legendClass} />}</Table.Td>
      <Table.Td>{count(row.pixels)}</Table.Td>
      <Table.Td fz="xs">
        {doubt && (
          <Group gap={6} wrap="nowrap" align="start">
            <span className={`doubt-mark ${doubt.verdict}`} aria-hidden>
              {doubt.verdict === "mislabelled" ? "!" : "?"}
            </span>
            {doubt.text}
          </Group>
        )}
        {row.problems.join(". ")}
      </Table.Td>
    </Table.Tr>
  );
}
