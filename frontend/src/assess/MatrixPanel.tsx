import "./matrix.css";
import { Group, SegmentedControl, Stack } from "@mantine/core";
import { Grid3x3 } from "lucide-react";
import { useState } from "react";
import { chooseCell, useCell, useCellPoints } from "../reference/cell";
import { Empty } from "../ui/Empty";
import { count, percent } from "../ui/format";
import { ErrorNote } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { ClassLabel, Swatch } from "../ui/Swatch";
import { BASES, type Rating, useAccuracy } from "./accuracy";
import { AdjustedAreas, FurtherFigures, MapDifferences } from "./EstimateTables";

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const UNITS = [
  { value: "shares", label: "% of area" },
  { value: "points", label: "Points" },
];

export function MatrixPanel() {
  const { result, table } = useAccuracy() ?? {};
  const [unit, setUnit] = useState("shares");
  const { error } = useCellPoints();
  const estimate = table?.type === "estimate" ? table : undefined;
  const placed = table?.basis !== "cross_validated";
  return (
    <Stack gap="md" className="matrix-panel">
      {result && table ? (
        <Stack gap="xs">
          <Group justify="space-between" wrap="nowrap">
            <Hint>
              {BASES[table.basis].label}.{estimate ? "" : " Cells count pixels."}
              {placed && " Click a cell to see it on the map."}
            </Hint>
            {estimate && (
              <SegmentedControl
                size="xs"
                flex="none"
                aria-label="Cells"
                data={UNITS}
                value={unit}
                onChange={setUnit}
              />
            )}
          </Group>
          <div style={{ overflowX: "auto" }}>
            <Matrix
              table={table}
              shares={unit === "shares" ? estimate?.proportions : undefined}
              resultId={placed ? result.id : undefined}
            />
          </div>
          <ErrorNote error={error} />
          <Group gap="md">
            <Group gap={6}>
              <Swatch colour="var(--mantine-color-forest-4)" />
              <Hint>Map and reference agree</Hint>
            </Group>
            <Group gap={6}>
              <Swatch colour="var(--mantine-color-orange-4)" />
              <Hint>They differ</Hint>
            </Group>
          </Group>
          {estimate && unit === "points" && (
            <Hint>The accuracies weight each point by area, so they differ from the counts'.</Hint>
          )}
        </Stack>
      ) : (
        <Empty icon={Grid3x3}>The error matrix appears here once a map has been assessed.</Empty>
      )}
      {estimate && <AdjustedAreas table={estimate} />}
      <MapDifferences />
      {estimate && <FurtherFigures table={estimate} />}
    </Stack>
  );
}

/** Tints a cell by its share of the reference class; the root lets small errors show. */
function tint(share: number, agrees: boolean): string {
  return `color-mix(in srgb, var(--mantine-color-${agrees ? "forest" : "orange"}-5) ${Math.sqrt(share) * 55}%, transparent)`;
}

interface MatrixProps {
  table: Rating;
  /** Shown in place of the counts. */
  shares?: number[][];
  /** Given if the cells' points can be shown on the map. */
  resultId?: number;
}

function Matrix({ table, shares, resultId }: MatrixProps) {
  const matrix = shares ?? table.matrix;
  const show = shares ? (share: number) => (share ? (100 * share).toFixed(2) : "0") : count;
  const chosen = useCell();
  const classes = table.classes.map((name, index) => ({
    index,
    name,
    colour: table.colours[index] ?? "",
    code: table.codes[index] ?? 0,
    cells: matrix[index] ?? [],
    referenceTotal: sum(matrix.map((row) => row[index] ?? 0)),
  }));
  return (
    <table className="matrix" aria-label="Error matrix">
      <thead>
        <tr>
          <td />
          <th className="axis" colSpan={classes.length} scope="colgroup">
            Reference class
          </th>
          <td colSpan={2} />
        </tr>
        <tr>
          <th className="axis" scope="col">
            Map class
          </th>
          {classes.map((column) => (
            <th key={column.index} scope="col">
              <div className="upright">
                <ClassLabel {...column} />
              </div>
            </th>
          ))}
          <th className="margin" scope="col">
            Total
          </th>
          <th className="margin" scope="col">
            User's
          </th>
        </tr>
      </thead>
      <tbody>
        {classes.map((row) => (
          <tr key={row.index}>
            <th scope="row">
              <ClassLabel {...row} />
            </th>
            {classes.map((column) => {
              const pixels = row.cells[column.index] ?? 0;
              const pressed = chosen?.mapped === row.code && chosen.reference === column.code;
              const cell = { result_id: resultId ?? 0, mapped: row.code, reference: column.code };
              return (
                <td
                  key={column.index}
                  className="cell"
                  data-empty={!pixels}
                  title={`${column.name} mapped as ${row.name}`}
                  style={
                    pixels
                      ? { background: tint(pixels / column.referenceTotal, row === column) }
                      : undefined
                  }
                >
                  {pixels && resultId ? (
                    <button
                      type="button"
                      aria-pressed={pressed}
                      onClick={() => chooseCell(pressed ? undefined : cell)}
                    >
                      {show(pixels)}
                    </button>
                  ) : (
                    show(pixels)
                  )}
                </td>
              );
            })}
            <td className="margin">{show(sum(row.cells))}</td>
            <td>{percent(table.users_accuracy[row.index])}</td>
          </tr>
        ))}
      </tbody>
      <tfoot>
        <tr>
          <th className="margin" scope="row">
            Total
          </th>
          {classes.map(({ index, referenceTotal }) => (
            <td key={index} className="margin">
              {show(referenceTotal)}
            </td>
          ))}
          <td className="margin">{show(sum(matrix.flat()))}</td>
          <td />
        </tr>
        <tr>
          <th className="margin" scope="row">
            Producer's
          </th>
          {classes.map(({ index }) => (
            <td key={index}>{percent(table.producers_accuracy[index])}</td>
          ))}
          <td />
          <td title="Overall accuracy">
            <b>{percent(table.overall_accuracy)}</b>
          </td>
        </tr>
      </tfoot>
    </table>
  );
}
