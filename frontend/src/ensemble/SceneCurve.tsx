import { SimpleGrid, Stack, Table } from "@mantine/core";
import { useMemo } from "react";
import type { Schemas } from "../api/types";
import { count, percent } from "../ui/format";
import { LineChart } from "../ui/LineChart";
import { Hint, Section } from "../ui/Section";

type Curve = Schemas["SceneCurve"];

const hundred = (share: number | null | undefined) => (share == null ? null : 100 * share);

export function SceneCurve({ table }: { table: Curve }) {
  const all = table.points.at(-1);
  const body = table.scenes.map((scene) => [
    scene.name,
    scene.votes ? count(scene.sites) : "Left out",
    percent(scene.coverage),
    percent(scene.accuracy),
    percent(scene.ensemble_accuracy),
  ]);
  const together = [count(table.covered_sites), percent(all?.coverage), "", percent(all?.accuracy)];
  return (
    <Stack gap="sm" w={480} maw="100%">
      <SimpleGrid cols={2} spacing="sm">
        <Chart table={table} measure="accuracy" title="Accuracy" colour="#009e73" />
        <Chart table={table} measure="coverage" title="Coverage" colour="#0072b2" />
      </SimpleGrid>
      <Hint>
        By the number of scenes that vote: the mean over subsets of the scenes, with 95% of them
        shaded. Accuracy counts only the test pixels that get a vote. The ensemble's is measured on
        each scene's own pixels.
      </Hint>
      <Table
        className="figures"
        fz="xs"
        aria-label="Single scenes and the ensemble"
        data={{
          head: ["Scene", `Sites of ${count(table.test_sites)}`, "Coverage", "Alone", "Ensemble"],
          body: [["All scenes", ...together], ...body],
        }}
      />
    </Stack>
  );
}

interface ChartProps {
  table: Curve;
  measure: "accuracy" | "coverage";
  title: string;
  colour: string;
}

function Chart({ table: { points }, measure, title, colour }: ChartProps) {
  const chart = useMemo(() => {
    const edge = (side: 0 | 1) => points.map((p) => hundred(p[`${measure}_range`]?.[side]));
    const values = points.map((point) => hundred(point[measure]));
    return {
      categories: points.map(({ scenes }) => String(scenes)),
      lines: [{ colour, values, spread: [edge(0), edge(1)] }],
    };
  }, [points, measure, colour]);
  return (
    <Section title={`${title}, %`}>
      <LineChart label={`${title} against the number of scenes`} {...chart} />
    </Section>
  );
}
