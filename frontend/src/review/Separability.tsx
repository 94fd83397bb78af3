import { Badge, SegmentedControl, Stack, Table } from "@mantine/core";
import { useState } from "react";
import { type TableOf, useReviewTable } from "../preview/following";
import { Notes } from "../ui/Notes";
import { Hint, Section } from "../ui/Section";
import { ClassLabel, Swatch } from "../ui/Swatch";
import { Answer } from "./Answer";
import { useClassesByCode, useSetReview } from "./questions";

type Pair = TableOf<"separability">["pairs"][number];

const MEASURES = {
  Divergence: (pair: Pair) => pair.transformed_divergence.toFixed(0),
  "Jeffries-Matusita": (pair: Pair) => pair.jeffries_matusita.toFixed(2),
};
const TONES = { good: "forest", fair: "yellow", poor: "red" };
const MAX_PAIRS = 6;

export function Separability() {
  const answer = useReviewTable("separability", useSetReview("separability"));
  return (
    <Answer to={answer}>
      {({ pairs, notes }) => (
        <>
          <WeakestPairs pairs={pairs} />
          <Matrix pairs={pairs} />
          <Hint>
            Transformed divergence (TD) runs to 2000: above 1900 is good, and below 1700 poor.
            Jeffries-Matusita (JM) runs to 2. For a poor pair, add a feature, redraw impure samples,
            or merge the classes.
          </Hint>
          <Notes notes={notes} />
        </>
      )}
    </Answer>
  );
}

function useLabel() {
  const classes = useClassesByCode();
  return (code: number) => {
    const { name = String(code), colour = "grey" } = classes.get(code) ?? {};
    return { name, colour };
  };
}

function WeakestPairs({ pairs }: { pairs: Pair[] }) {
  const label = useLabel();
  return (
    <Table className="figures" aria-label="Weakest pairs">
      <Table.Thead>
        <Table.Tr>
          {["Weakest pairs", "TD", "JM", "Rating"].map((heading) => (
            <Table.Th key={heading}>{heading}</Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {pairs.slice(0, MAX_PAIRS).map((pair) => (
          <Table.Tr key={pair.codes.join()}>
            <Table.Td>
              <div className="class-pair">
                {pair.codes.map((code) => (
                  <ClassLabel key={code} {...label(code)} />
                ))}
              </div>
            </Table.Td>
            {Object.entries(MEASURES).map(([name, measure]) => (
              <Table.Td key={name}>{measure(pair)}</Table.Td>
            ))}
            <Table.Td>
              <Badge size="sm" w={48} px={0} tt="none" variant="light" color={TONES[pair.rating]}>
                {pair.rating}
              </Badge>
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

function Matrix({ pairs }: { pairs: Pair[] }) {
  const label = useLabel();
  const [measure, setMeasure] = useState<keyof typeof MEASURES>("Divergence");
  const byCodes = new Map(pairs.map((pair) => [pair.codes.join(), pair]));
  const codes = [...new Set(pairs.flatMap((pair) => pair.codes))].sort((a, b) => a - b);
  const columns = codes.slice(0, -1);
  return (
    <Section
      title="Every pair"
      action={
        <SegmentedControl
          size="xs"
          aria-label="Measure"
          data={Object.keys(MEASURES)}
          value={measure}
          onChange={(chosen) => setMeasure(chosen as typeof measure)}
        />
      }
    >
      <Stack style={{ overflowX: "auto" }}>
        <table className="pair-matrix" aria-label="Separability of every pair">
          <tbody>
            <tr>
              <td />
              {columns.map((code) => (
                <th key={code} scope="col" title={label(code).name} aria-label={label(code).name}>
                  <Swatch colour={label(code).colour} />
                </th>
              ))}
            </tr>
            {codes.slice(1).map((row) => (
              <tr key={row}>
                <th scope="row">
                  <ClassLabel {...label(row)} />
                </th>
                {columns.map((column) => {
                  const pair = byCodes.get(`${column},${row}`);
                  return (
                    <td key={column} data-rating={pair?.rating} title={pair?.names.join(" and ")}>
                      {pair && MEASURES[measure](pair)}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </Stack>
    </Section>
  );
}
