import { Checkbox, Stack, Text, UnstyledButton, useComputedColorScheme } from "@mantine/core";
import { useMemo, useState } from "react";
import { bandTicks } from "../imagery/bands";
import type { TableOf } from "../preview/following";
import { sampleQueue, useSelection } from "../samples/store";
import { Disclosure } from "../ui/Disclosure";
import { count, plural } from "../ui/format";
import { type Line, LineChart } from "../ui/LineChart";
import { Hint } from "../ui/Section";
import { ClassLabel } from "../ui/Swatch";
import { Answer } from "./Answer";
import { useClassesByCode, useStatistics } from "./questions";

type Statistics = TableOf<"sample_statistics">;
const MAX_LINES = 60;

export function Signatures() {
  return <Answer to={useStatistics(true)}>{(table) => <Chart statistics={table} />}</Answer>;
}

/** Puts each band's classes, one deviation either way, between 0 and 1. */
function levelling({ bands, classes }: Statistics): (values: number[]) => number[] {
  const ranges = bands.map((_, band) => {
    const ends = classes.flatMap(({ mean, deviation }) =>
      mean ? [-1, 1].map((side) => Number(mean[band]) + side * (deviation?.[band] ?? 0)) : [],
    );
    return [Math.min(...ends), Math.max(...ends)] as const;
  });
  return (values) => ranges.map(([low, high], n) => (Number(values[n]) - low) / (high - low || 1));
}

function Chart({ statistics }: { statistics: Statistics }) {
  const classes = useClassesByCode();
  const { keys } = useSelection();
  const [focus, setFocus] = useState<number>();
  const [levelled, setLevelled] = useState(false);
  const ink = useComputedColorScheme() === "dark" ? "#ffffff" : "#000000";
  const focused = statistics.classes.find(({ code }) => code === focus);

  const lines = useMemo(() => {
    const scaled = levelled ? levelling(statistics) : (values: number[]) => values;
    const line = (values: number[] | null | undefined, colour?: string): Line[] =>
      values ? [{ values: scaled(values), colour }] : [];
    const { ids = [], codes = [], means = [] } = statistics.samples ?? {};
    const ofSamples = (wanted: (n: number) => boolean, colour: string) =>
      [...ids.keys()]
        .filter(wanted)
        .slice(0, MAX_LINES)
        .flatMap((n) => line(means[n], colour));
    const colourOf = (code: number) => classes.get(code)?.colour;
    return [
      ...(focused
        ? ofSamples((n) => codes[n] === focused.code, `${colourOf(focused.code)}50`)
        : []),
      ...(focused ? [focused] : statistics.classes).flatMap(({ code, mean, deviation }) => {
        const edge = (side: number) =>
          scaled((mean ?? []).map((value, band) => value + side * (deviation?.[band] ?? 0)));
        return line(mean, colourOf(code)).map((each) => ({ ...each, spread: [edge(-1), edge(1)] }));
      }),
      ...ofSamples((n) => keys.has(sampleQueue().keyOf(ids[n] as number)), ink),
    ];
  }, [statistics, classes, focused, keys, levelled, ink]);

  const { bands } = statistics;
  const ticks = useMemo(() => bandTicks(bands), [bands]);
  const numbered = ticks !== bands;

  const title = focused ? `${focused.name} and its samples` : "Mean and standard deviation";
  return (
    <>
      <Text size="sm" fw={600} truncate>
        {title}
      </Text>
      <LineChart label={title} categories={ticks} lines={lines} height={240} />
      <Checkbox
        size="xs"
        label="Give every band the same scale"
        checked={levelled}
        onChange={(event) => setLevelled(event.currentTarget.checked)}
      />
      <Stack gap={1} mx={-6}>
        {statistics.classes.map(({ code, name, samples, pixels }) => (
          <UnstyledButton
            key={code}
            className="row"
            pl={8}
            pr={8}
            fz="sm"
            data-active={code === focus}
            aria-pressed={code === focus}
            onClick={() => setFocus(code === focus ? undefined : code)}
          >
            <ClassLabel name={name} colour={classes.get(code)?.colour ?? ink} />
            <Text span size="xs" c="dimmed" ml="auto" flex="none" className="numeric">
              {plural(samples, "sample")}, {count(pixels)} px
            </Text>
          </UnstyledButton>
        ))}
      </Stack>
      <Hint>
        Click a class to see a line for each of its first {MAX_LINES} samples. Samples selected on
        the map are drawn on top.
      </Hint>
      {numbered && (
        <Disclosure title="Band numbers">
          {[...bands.entries()].map(([n, name]) => (
            <Text key={n} size="xs" truncate title={name}>
              {n + 1}. {name}
            </Text>
          ))}
        </Disclosure>
      )}
    </>
  );
}
