import "./matrix.css";
import { Group, Stack } from "@mantine/core";
import { Grid3x3 } from "lucide-react";
import type { AccuracyTable } from "../api/types";
import { Empty } from "../ui/Empty";
import { count, percent } from "../ui/format";
import { Hint } from "../ui/Section";
import { ClassLabel, Swatch } from "../ui/Swatch";
import { BASES, useAccuracy } from "./accuracy";

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export function MatrixPanel() {
  const table = useAccuracy()?.table;
  if (!table)
    return (
      <Empty icon={Grid3x3}>The error matrix appears here once a map has been assessed.</Empty>
    );
  return (
    <Stack gap="sm">
      <Hint>{BASES[table.basis].label}. Cells count pixels.</Hint>
      <div style={{ overflowX: "auto" }}>
        <Matrix table={table} />
      </div>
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
    </Stack>
  );
}

/** Tints a cell by its share of the reference class; the root lets small errors show. */
function tint(share: number, agrees: boolean): string {
  return `color-mix(in srgb, var(--mantine-color-${agrees ? "forest" : "orange"}-5) ${Math.sqrt(share) * 55}%, transparent)`;
}

function Matrix({ table }: { table: AccuracyTable }) {
  const classes = table.classes.map((name, index) => ({
    index,
    name,
    colour: table.colours[index] ?? "",
    cells: table.matrix[index] ?? [],
    referenceTotal: sum(table.matrix.map((row) => row[index] ?? 0)),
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
                  {count(pixels)}
                </td>
              );
            })}
            <td className="margin">{count(sum(row.cells))}</td>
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
              {count(referenceTotal)}
            </td>
          ))}
          <td className="margin">{count(sum(table.matrix.flat()))}</td>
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
