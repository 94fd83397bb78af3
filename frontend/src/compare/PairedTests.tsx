import { Select, Table } from "@mantine/core";
import { useState } from "react";
import { plural, pValue } from "../ui/format";
import { Hint, Section } from "../ui/Section";
import type { ComparisonTable } from "./comparisons";
import { bestEntry, entryName, SIGNIFICANT, testBetween } from "./ranking";

const signed = new Intl.NumberFormat("en", {
  signDisplay: "exceptZero",
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
});
const points = (share: number) => signed.format(share * 100).replace("-", "−");

export function PairedTests({ table }: { table: ComparisonTable }) {
  const [baseline, setBaseline] = useState(bestEntry(table));
  if (!table.tests.length) return null;
  return (
    <Section title="Paired tests">
      <Select
        size="xs"
        label="Against"
        data={table.entries.map((entry, value) => ({
          value,
          label: entryName(entry),
          disabled: !entry.accuracy,
        }))}
        value={baseline}
        onChange={(value) => value !== null && setBaseline(value)}
      />
      <Table className="figures entries" aria-label="Paired tests" verticalSpacing={3}>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Entry</Table.Th>
            <Table.Th>Points</Table.Th>
            <Table.Th>95% interval</Table.Th>
            <Table.Th>Holm's p</Table.Th>
            <Table.Th>Verdict</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {table.entries.map((entry, number) => {
            const test = testBetween(table, number, baseline);
            if (!test) return null;
            const { difference, interval, adjusted_p_value: p } = test;
            return (
              <Table.Tr key={`${entry.feature_set}/${entry.methods}`}>
                <Table.Td className="method">{entryName(entry)}</Table.Td>
                <Table.Td>{points(difference)}</Table.Td>
                <Table.Td>{interval.map(points).join(" to ")}</Table.Td>
                <Table.Td>{pValue(p)}</Table.Td>
                <Table.Td c={p < SIGNIFICANT ? undefined : "dimmed"}>
                  {p >= SIGNIFICANT ? "Unclear" : difference > 0 ? "Better" : "Worse"}
                </Table.Td>
              </Table.Tr>
            );
          })}
        </Table.Tbody>
      </Table>
      <Hint>
        McNemar's test, with each polygon as one piece of evidence. The p-values are corrected for
        making {plural(table.tests.length, "test")}; the intervals are not.
      </Hint>
    </Section>
  );
}
