import { Table, Text } from "@mantine/core";
import type { Schemas } from "../api/types";
import { useMapTable } from "../classify/results";
import { SIGNIFICANT } from "../compare/ranking";
import { hectaresLike, percent, percentRange, pValue } from "../ui/format";
import { Note, Notes } from "../ui/Notes";
import { Hint, Section } from "../ui/Section";
import { ClassLabel } from "../ui/Swatch";

type Estimate = Schemas["Estimate"];

export function AdjustedAreas({ table }: { table: Estimate }) {
  const hectares = hectaresLike(table.total_ha);
  const head = ["Class", "Mapped", "Estimated", "95% interval"];
  const body = table.areas.map((area) => [
    <ClassLabel key={area.code} {...area} />,
    hectares(area.mapped_ha),
    <b key="estimated">{hectares(area.area_ha)}</b>,
    area.interval_ha?.map(hectares).join("–") ?? "–",
  ]);
  return (
    <Section title="Areas in hectares">
      <Table className="figures" data={{ head, body }} />
      <Hint>Mapped areas count pixels. Estimated ones correct for the map's errors.</Hint>
    </Section>
  );
}

export function FurtherFigures({ table }: { table: Estimate }) {
  const head = ["Class", "F1", "95% interval", "Conditional kappa"];
  const body = table.areas.map((area, index) => [
    <ClassLabel key={area.code} {...area} />,
    percent(table.f1[index]),
    percentRange(table.f1_intervals[index]),
    table.conditional_kappa[index]?.toFixed(3) ?? "–",
  ]);
  return (
    <Section title="Further figures">
      <Table className="figures" data={{ head, body }} />
      <Hint>
        Quantity disagreement {percent(table.quantity_disagreement)}, allocation disagreement{" "}
        {percent(table.allocation_disagreement)}, variance of kappa{" "}
        {table.kappa_variance?.toPrecision(3) ?? "undefined"}.
      </Hint>
    </Section>
  );
}

/** The newest test of the shown map against others. */
export function MapDifferences() {
  const found = useMapTable("map_differences");
  if (!found) return null;
  const { maps, differences, explanation, notes } = found.table;
  const points = (share: number) => `${share > 0 ? "+" : ""}${(100 * share).toFixed(1)}`;
  const rated = maps.map(({ name, overall_accuracy, overall_interval }, index) => [
    `${index + 1}. ${name}`,
    percent(overall_accuracy),
    percentRange(overall_interval),
  ]);
  const pairs = differences.map(({ first, second, difference, interval, adjusted_p_value: p }) => [
    `${first + 1} less ${second + 1}`,
    points(difference),
    interval?.map(points).join(" to ") ?? "–",
    pValue(p),
    <Text key="verdict" span inherit fw={p < SIGNIFICANT ? 600 : undefined}>
      {p < SIGNIFICANT ? "Yes" : "Not shown"}
    </Text>,
  ]);
  return (
    <Section title="Against other maps">
      <Table
        className="figures"
        data={{ head: ["Map", "Overall accuracy", "95% interval"], body: rated }}
      />
      <Table
        className="figures"
        data={{ head: ["Pair", "Difference", "95% interval", "p (Holm)", "Differ?"], body: pairs }}
      />
      <Hint>{explanation}</Hint>
      {found.result.stale && (
        <Note tone="warning">The labels, samples or scene have changed since.</Note>
      )}
      <Notes notes={notes} />
    </Section>
  );
}
