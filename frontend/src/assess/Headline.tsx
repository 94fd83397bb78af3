import { Badge, Group, Paper, Stack, Table, Text } from "@mantine/core";
import { count, percent, percentRange, plural } from "../ui/format";
import { Hint, Section } from "../ui/Section";
import { ClassLabel } from "../ui/Swatch";
import { BASES, type Rating } from "./accuracy";

export function Headline({ table }: { table: Rating }) {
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
          value={
            table.type === "estimate"
              ? `${count(table.points.used)} of ${plural(table.points.drawn, "point")}`
              : `${plural(table.sample_count, "sample")}, ${count(table.pixel_count)} px`
          }
        />
      </Paper>
    </Stack>
  );
}

function kappa({ kappa, kappa_interval }: Rating): string {
  if (kappa === null) return "Undefined";
  const interval = kappa_interval?.map((bound) => bound.toFixed(3)).join(" to ");
  return `${kappa.toFixed(3)}${interval ? ` (${interval})` : ""}`;
}

export function Fact({ name, value }: { name: string; value: string }) {
  return (
    <Group justify="space-between" mt={3} gap={4}>
      <Text size="xs" c="dimmed">
        {name}
      </Text>
      <Text size="xs">{value}</Text>
    </Group>
  );
}

export function ByClass({ table }: { table: Rating }) {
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
