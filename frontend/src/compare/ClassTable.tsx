import { SegmentedControl, Table } from "@mantine/core";
import { useState } from "react";
import { percent } from "../ui/format";
import { Section } from "../ui/Section";
import { Swatch } from "../ui/Swatch";
import type { ComparisonTable } from "./comparisons";
import { bestEntry, entryName } from "./ranking";

const SIDES = [
  { value: "producers_accuracy", label: "Producer's" },
  { value: "users_accuracy", label: "User's" },
] as const;

export function ClassTable({ table }: { table: ComparisonTable }) {
  const [side, setSide] = useState<(typeof SIDES)[number]["value"]>("producers_accuracy");
  const { classes = [], colours = [] } = table.entries[bestEntry(table)]?.accuracy ?? {};
  const highest = classes.map((_, column) =>
    Math.max(...table.entries.map(({ accuracy }) => accuracy?.[side][column] ?? 0)),
  );
  return (
    <Section
      title="Accuracy by class"
      action={<SegmentedControl size="xs" data={[...SIDES]} value={side} onChange={setSide} />}
    >
      <Table.ScrollContainer minWidth={0} type="native">
        <Table className="figures entries" aria-label="Accuracy by class" verticalSpacing={3}>
          <Table.Thead>
            <Table.Tr>
              <Table.Th>Entry</Table.Th>
              {classes.map((name, column) => (
                <Table.Th key={name} className="class-name" title={name}>
                  <span>{name}</span>
                  <Swatch colour={colours[column] ?? ""} />
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {table.entries.map(
              (entry) =>
                entry.accuracy && (
                  <Table.Tr key={`${entry.feature_set}/${entry.methods}`}>
                    <Table.Td className="method">{entryName(entry)}</Table.Td>
                    {entry.accuracy[side].map((share, column) => (
                      <Table.Td key={classes[column]} fw={share === highest[column] ? 600 : 400}>
                        {percent(share).replace("%", "")}
                      </Table.Td>
                    ))}
                  </Table.Tr>
                ),
            )}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
    </Section>
  );
}
