/** The sample table's rows, from the statistics and the model's doubts. */
import type { LegendClass } from "../api/types";
import type { TableOf } from "../preview/following";
import type { Column } from "./showing";

type Doubt = TableOf<"sample_check">["doubts"][number];

/** The gravest first. */
const PROBLEMS = {
  off_scene: "Off the scene",
  masked: "Masked",
  overlapping: "Overlaps another class",
  partly_masked: "Partly masked",
  sub_pixel: "Smaller than a pixel",
};

export interface Row {
  id: number;
  legendClass?: LegendClass;
  pixels: number;
  problems: string[];
  doubt?: { verdict: Doubt["verdict"]; text: string };
  gravity: number;
}

export function sampleRows(
  { samples, problems }: TableOf<"sample_statistics">,
  doubts: Doubt[],
  classes: Map<number, LegendClass>,
): Row[] {
  const rows = new Map<number, Row>();
  for (const [n, id] of samples?.ids.entries() ?? []) {
    const legendClass = classes.get(samples?.codes[n] as number);
    rows.set(id, { id, legendClass, pixels: samples?.pixels[n] ?? 0, problems: [], gravity: 0 });
  }
  for (const [place, [problem, text]] of Object.entries(PROBLEMS).entries()) {
    for (const row of (problems[problem] ?? []).flatMap((id) => rows.get(id) ?? [])) {
      row.problems.push(text);
      row.gravity ||= 1 / (1 + place);
    }
  }
  for (const [place, { sample_id, verdict, taken_for }] of doubts.entries()) {
    const row = rows.get(sample_id);
    if (!row) continue;
    const lead = verdict === "mislabelled" ? "Likely mislabelled: looks like" : "Often taken for";
    row.doubt = { verdict, text: `${lead} ${classes.get(taken_for)?.name}` };
    row.gravity = 1 + 1 / (1 + place);
  }
  return [...rows.values()];
}

const SORT_VALUES: Record<Column, (row: Row) => number> = {
  sample: (row) => row.id,
  class: (row) => row.legendClass?.code ?? 0,
  pixels: (row) => row.pixels,
  problems: (row) => row.gravity,
};

export function sortRows(rows: Row[], order: { by: Column; descending: boolean }): Row[] {
  const [value, sign] = [SORT_VALUES[order.by], order.descending ? -1 : 1];
  return rows.toSorted((a, b) => sign * (value(a) - value(b)));
}
