import { Button, Group, SegmentedControl, Stack, Table, Text, UnstyledButton } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import type { components } from "../api/schema.gen";
import type { Result } from "../api/types";
import { closeDraft, useDraft } from "../derived/draft";
import { useInputsOf } from "../derived/lineage";
import { classifyLayer } from "../derived/ResultList";
import { recipeRun } from "../derived/recipe";
import { keep } from "../derived/run";
import { plural, quantity } from "../ui/format";
import { LineChart } from "../ui/LineChart";
import { Hint, Section } from "../ui/Section";
import { ClassLabel } from "../ui/Swatch";
import { showPanel } from "../workspace/frame";

type Signatures = components["schemas"]["TimeSignatureTable"];

const SUMMARY = { minimum: "Min", maximum: "Max", mean: "Mean", amplitude: "Amplitude" } as const;
const MEASURES = Object.keys(SUMMARY) as (keyof typeof SUMMARY)[];
const RULES = [
  { value: "season", label: "Span the season" },
  { value: "separability", label: "Separate the classes" },
];

const seconds = (date: string) => Date.parse(date) / 1000;

export function TimeSignatures({ result, table }: { result: Result; table: Signatures }) {
  const [alone, setAlone] = useState<number>();
  const chart = useMemo(
    () => ({
      categories: table.dates,
      times: table.dates.map(seconds),
      marks: table.best_dates.map(({ date }) => seconds(date)),
      lines: table.classes
        .filter(({ code }) => code === alone || !table.classes.some((c) => c.code === alone))
        .map((c) => ({
          colour: c.colour,
          values: c.median,
          spread: [c.lower_quartile, c.upper_quartile],
        })),
    }),
    [table, alone],
  );
  return (
    <Stack gap="sm" w={440} maw="100%">
      <div>
        <Text size="sm" fw={500}>
          {table.quantity} through time
        </Text>
        <Hint>
          The median of each class's plots on each clear date, with the middle half shaded. Dashes
          mark the best dates. Click a class to see it alone.
        </Hint>
      </div>
      <LineChart label={`${table.quantity} of each class through time`} height={210} {...chart} />
      <Table className="figures" fz="xs" aria-label="Seasonal figures">
        <Table.Thead>
          <Table.Tr>
            {["Class", "Plots", ...Object.values(SUMMARY)].map((heading) => (
              <Table.Th key={heading}>{heading}</Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {table.classes.map((c) => (
            <Table.Tr key={c.code} opacity={alone === undefined || alone === c.code ? 1 : 0.5}>
              <Table.Td py={3}>
                <UnstyledButton
                  fz="xs"
                  w="100%"
                  display="block"
                  aria-pressed={alone === c.code}
                  onClick={() => setAlone(alone === c.code ? undefined : c.code)}
                >
                  <ClassLabel {...c} />
                </UnstyledButton>
              </Table.Td>
              <Table.Td py={3}>{Math.max(...c.plots)}</Table.Td>
              {MEASURES.map((measure) => (
                <Table.Td key={measure} py={3}>
                  {Math.abs(c.maximum) < 2 ? c[measure].toFixed(2) : quantity(c[measure])}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      <BestDates result={result} table={table} />
    </Stack>
  );
}

function BestDates({ result, table }: { result: Result; table: Signatures }) {
  const { image = [] } = useInputsOf(result);
  const { op, params } = useDraft();
  const dates = table.best_dates.map(({ date }) => date);
  const using = useMutation({
    mutationFn: () =>
      keep(
        recipeRun("select_dates", { image }, { dates }),
        `${plural(dates.length, "best date")} · ${image[0]?.name}`,
      ),
    onSuccess(layer) {
      closeDraft();
      showPanel("legend");
      classifyLayer(layer);
    },
  });
  return (
    <Section title="Best dates">
      {op === "time_signatures" && (
        <SegmentedControl
          size="xs"
          aria-label="Choose dates that"
          data={RULES}
          value={(params.rule as string) ?? "season"}
          onChange={(rule) => useDraft.setState({ params: { ...params, rule } })}
        />
      )}
      <Stack gap={2}>
        {table.best_dates.map(({ date, reason }) => (
          <Group key={date} gap={10} wrap="nowrap" align="baseline">
            <Text size="xs" className="numeric" flex="none">
              {date}
            </Text>
            <Hint>{reason}</Hint>
          </Group>
        ))}
        {dates.length === 0 && <Hint>No date is clear enough. Try a median composite.</Hint>}
      </Stack>
      <Button
        size="xs"
        disabled={!dates.length || !image.length}
        loading={using.isPending}
        onClick={() => using.mutate()}
      >
        Use these dates
      </Button>
      {!image.length && <Hint>Plot the signatures again from the stack to use its dates.</Hint>}
    </Section>
  );
}
