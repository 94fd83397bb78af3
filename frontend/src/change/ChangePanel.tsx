import { canEdit } from "../team/rights";
import { hectaresLike } from "../ui/format";
import { CompareDatesButton } from "./ChangeTools";
import "./change.css";
import { Anchor, Table, Text } from "@mantine/core";
import { ArrowRightLeft } from "lucide-react";
import type { Result, Schemas } from "../api/types";
import { downloadAddress, useClassMap, useMapTable } from "../classify/results";
import { Empty } from "../ui/Empty";
import { count, percent } from "../ui/format";
import { Note, Notes } from "../ui/Notes";
import { Hint, Section } from "../ui/Section";
import { ClassKey } from "../ui/Swatch";

const MOST_ZONES = 200;

export function ChangePanel() {
  const change = useMapTable("change_matrix");
  const legend = useClassMap()?.legend;
  const zones = useMapTable("zone_areas");
  const estimated = useMapTable("zone_estimates");
  if (!change && !zones)
    return (
      <Empty icon={ArrowRightLeft} action={canEdit() && <CompareDatesButton />}>
        The areas that changed between two maps appear here, and those of the zones that you import
        in the Assess step.
      </Empty>
    );
  return (
    <>
      {change && legend && (
        <Section title="On the map">
          <ClassKey legend={legend} />
        </Section>
      )}
      {change && <FromTo {...change} />}
      {estimated && <EstimatedByZone {...estimated} />}
      {zones && <ByZone {...zones} />}
    </>
  );
}

export function CsvLink({ result }: { result: Result }) {
  return (
    <Anchor size="xs" href={downloadAddress(result, "csv")} download>
      CSV
    </Anchor>
  );
}

function FromTo({ result, table }: { result: Result; table: Schemas["ChangeMatrix"] }) {
  const ha = hectaresLike(table.total_ha);
  const { classes } = table;
  const cells = (areas: number[] = [], stable = -1) =>
    classes.map((name, column) => (
      <Table.Td key={name} data-stable={column === stable}>
        {ha(areas[column] ?? 0)}
      </Table.Td>
    ));
  return (
    <Section title="From-to matrix" action={<CsvLink result={result} />}>
      <Text size="sm">
        The maps differ on {ha(table.changed_ha)} ha, or{" "}
        {percent(table.changed_ha / table.total_ha)}.
      </Text>
      <Table.ScrollContainer minWidth={0} type="native">
        <Table className="figures hectares" aria-label="From-to matrix">
          <Table.Thead>
            <Table.Tr>
              <Table.Td />
              <Table.Th colSpan={classes.length} className="axis">
                After (ha)
              </Table.Th>
            </Table.Tr>
            <Table.Tr>
              {["Before", ...classes, "Total", "Loss"].map((name, column) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: a class may be called Total
                <Table.Th key={column}>{name}</Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {classes.map((name, row) => (
              <Table.Tr key={name}>
                <Table.Td>{name}</Table.Td>
                {cells(table.matrix_ha[row], row)}
                <Table.Td fw={600}>{ha(table.before_ha[row] ?? 0)}</Table.Td>
                <Table.Td>{ha(table.loss_ha[row] ?? 0)}</Table.Td>
              </Table.Tr>
            ))}
            <Table.Tr fw={600}>
              <Table.Td>Total</Table.Td>
              {cells(table.after_ha)}
              <Table.Td>{ha(table.total_ha)}</Table.Td>
            </Table.Tr>
            <Table.Tr>
              <Table.Td>Gain</Table.Td>
              {cells(table.gain_ha)}
            </Table.Tr>
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
      <Hint>These count pixels, so either map's errors appear as change.</Hint>
      <Notes notes={table.notes} />
    </Section>
  );
}

function ByZone({ result, table }: { result: Result; table: Schemas["ZoneAreas"] }) {
  const ha = hectaresLike(Math.max(...table.zones.map((zone) => zone.total_ha)));
  const body = table.zones
    .slice(0, MOST_ZONES)
    .map(({ name, whole, areas_ha, total_ha }) => [
      whole ? name : `${name} (part)`,
      ...[...areas_ha, total_ha].map(ha),
    ]);
  return (
    <Section title={result.name} action={<CsvLink result={result} />}>
      <Table.ScrollContainer minWidth={0} type="native">
        <Table
          className="figures hectares"
          aria-label="Areas by zone"
          data={{ head: ["Zone", ...table.classes, "Total"], body }}
        />
      </Table.ScrollContainer>
      <Hint>
        Hectares by counting the map's pixels, so they carry its errors.
        {table.zones.length > MOST_ZONES &&
          ` These are the first ${count(MOST_ZONES)} zones. The CSV has them all.`}
      </Hint>
      <Notes notes={table.notes} />
    </Section>
  );
}

function EstimatedByZone({ result, table }: { result: Result; table: Schemas["ZoneEstimates"] }) {
  const ha = hectaresLike(Math.max(...table.zones.map((zone) => zone.total_ha)));
  const head = ["Zone", "Class", "Mapped", "Estimated", "95% interval"];
  const body = table.zones
    .slice(0, MOST_ZONES)
    .flatMap(({ name, areas }) =>
      areas.map((area, index) => [
        index ? "" : name,
        area.name,
        ha(area.mapped_ha),
        ha(area.area_ha),
        area.interval_ha?.map(ha).join("–") ?? "–",
      ]),
    );
  return (
    <Section title={result.name} action={<CsvLink result={result} />}>
      <Table.ScrollContainer minWidth={0} type="native">
        <Table
          className="figures hectares"
          aria-label="Estimated areas by zone"
          data={{ head, body }}
        />
      </Table.ScrollContainer>
      <Hint>In hectares. {table.explanation}</Hint>
      {result.stale && <Note tone="warning">The labels, samples or scene have changed since.</Note>}
      <Notes notes={table.notes} />
    </Section>
  );
}
