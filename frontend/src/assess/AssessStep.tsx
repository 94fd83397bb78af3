import { Badge, Button, Group, Paper, Select, Stack, Table, Text } from "@mantine/core";
import { useState } from "react";
import type { AccuracyTable } from "../api/types";
import { ChangeSection } from "../change/ChangeSection";
import { MapPicker, NeedsMap } from "../classify/MapList";
import { useClassMap } from "../classify/results";
import { setOptions, useSets } from "../samples/sets";
import { count, percent, percentRange, plural } from "../ui/format";
import { ErrorNote, Note, Notes } from "../ui/Notes";
import { Hint, Section } from "../ui/Section";
import { ClassLabel } from "../ui/Swatch";
import { assess, BASES, useAccuracy, useAttempts } from "./accuracy";

export function AssessStep() {
  const classMap = useClassMap();
  const accuracy = useAccuracy();
  const attempt = useAttempts((attempts) => classMap && attempts[classMap.id]);
  const testSets = useSets().filter((set) => set.purpose !== "training");
  const [setId, setSetId] = useState<number | null>(null);
  if (!classMap) return <NeedsMap />;

  return (
    <>
      <MapPicker shown={classMap} />
      <ErrorNote error={attempt?.error} />
      {accuracy && <Headline table={accuracy.table} />}
      {accuracy?.result.stale && !classMap.stale && (
        <Note tone="warning">
          The samples have changed since these figures were worked out. Assess again.
        </Note>
      )}
      {accuracy && <ByClass table={accuracy.table} />}
      <Stack gap={8}>
        {testSets.length > 1 && (
          <Select
            label="Test samples"
            placeholder="The project's test samples"
            allowDeselect
            data={setOptions(testSets)}
            value={setId}
            onChange={setSetId}
          />
        )}
        <Button
          variant={accuracy ? "default" : "filled"}
          loading={attempt?.running}
          onClick={() => assess(classMap.id, setId ?? undefined)}
        >
          {accuracy ? "Assess again" : "Assess the map"}
        </Button>
        {!testSets.length && (
          <Hint>For a sterner test, add a set of test samples in the Samples step.</Hint>
        )}
      </Stack>
      <ChangeSection />
    </>
  );
}

function Headline({ table }: { table: AccuracyTable }) {
  const basis = BASES[table.basis];
  return (
    <Stack component="section" aria-label="Accuracy" gap={8}>
      <Paper p="sm" bg="var(--sunken)" withBorder bd="1px solid var(--line)" className="numeric">
        <Group justify="space-between" gap={4}>
          <Text size="xs" c="dimmed">
            {basis.headline}
          </Text>
          <Badge variant="light" color={basis.colour} tt="none" fw={600} lts={0}>
            {basis.label}
          </Badge>
        </Group>
        <Text fz={32} fw={600} lh={1.3}>
          {percent(table.overall_accuracy)}
        </Text>
        {table.overall_interval && (
          <Fact name="95% interval" value={percentRange(table.overall_interval)} />
        )}
        <Fact name="Kappa" value={kappa(table)} />
        <Fact
          name="Checked on"
          value={`${plural(table.sample_count, "sample")}, ${count(table.pixel_count)} px`}
        />
      </Paper>
      <Hint>{table.explanation}</Hint>
      <Notes notes={table.notes} />
    </Stack>
  );
}

function kappa({ kappa, kappa_interval }: AccuracyTable): string {
  if (kappa === null) return "Undefined";
  const interval = kappa_interval?.map((bound) => bound.toFixed(3)).join(" to ");
  return `${kappa.toFixed(3)}${interval ? ` (${interval})` : ""}`;
}

function Fact({ name, value }: { name: string; value: string }) {
  return (
    <Group justify="space-between" mt={3} gap={4}>
      <Text size="xs" c="dimmed">
        {name}
      </Text>
      <Text size="xs">{value}</Text>
    </Group>
  );
}

function ByClass({ table }: { table: AccuracyTable }) {
  const columns = [
    ["User's", table.users_accuracy, table.users_intervals],
    ["Producer's", table.producers_accuracy, table.producers_intervals],
  ] as const;
  return (
    <Section title="By class">
      <Table className="figures">
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Class</Table.Th>
            {columns.map(([title]) => (
              <Table.Th key={title}>{title}</Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {table.classes.map((name, index) => (
            <Table.Tr key={table.codes[index]}>
              <Table.Td>
                <ClassLabel name={name} colour={table.colours[index] ?? ""} />
              </Table.Td>
              {columns.map(([title, shares, intervals]) => (
                <Table.Td key={title}>
                  {percent(shares[index])}
                  {intervals[index] && (
                    <Text fz={10.5} c="dimmed">
                      {percentRange(intervals[index])}
                    </Text>
                  )}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      <Hint>
        User's accuracy: how often the map is right where it shows the class. Producer's: how much
        of the class the map found.
      </Hint>
    </Section>
  );
}
