import { Group, RangeSlider, Text } from "@mantine/core";
import type { Schemas } from "../api/types";
import { quantity } from "../ui/format";

type Table = Schemas["Histogram"];
type End = number | null | undefined;

export function spanOf({ edges, whole_numbers }: Table): [number, number] {
  const inset = whole_numbers ? 0.5 : 0;
  return [(edges[0] ?? 0) + inset, (edges.at(-1) ?? 1) - inset];
}

function passing({ edges, counts }: Table, low: End, high: End): boolean[] {
  return counts.map((_, bin) => {
    const middle = ((edges[bin] as number) + (edges[bin + 1] as number)) / 2;
    return middle >= (low ?? -Infinity) && middle <= (high ?? Infinity);
  });
}

interface Props {
  table: Table;
  low: End;
  high: End;
  /** A handle at its end of the slider leaves that end open. */
  onChange: (ends: { low?: number | null; high?: number | null }) => void;
}

export function Histogram({ table, low, high, onChange }: Props) {
  const { counts } = table;
  const [first, last] = spanOf(table);
  const step = table.whole_numbers ? 1 : 10 ** Math.floor(Math.log10((last - first) / 200));
  const digits = Math.max(0, -Math.round(Math.log10(step)));
  // The slider counts steps, which keeps its values round.
  const [min, max] = [Math.floor(first / step), Math.ceil(last / step)];
  const place = (end: End, open: number) =>
    end == null ? open : Math.min(max, Math.max(min, Math.round(end / step)));
  const [from, to] = [place(low, min), place(high, max)];
  const value = (at: number, open: number) => (at === open ? null : +(at * step).toFixed(digits));

  const passes = passing(table, low, high);
  const sum = (some: number[]) => some.reduce((a, b) => a + b, 0);
  const [total, tallest] = [sum(counts), Math.sqrt(Math.max(...counts, 1))];
  const share = sum(counts.filter((_, bin) => passes[bin])) / total;
  const bars = (wanted: boolean) =>
    counts
      .map((count, bin) =>
        passes[bin] === wanted ? `M${bin} 1v${-Math.sqrt(count) / tallest}h1V1z` : "",
      )
      .join("");
  return (
    <div>
      <svg
        className="histogram"
        role="img"
        aria-label="Histogram"
        viewBox={`0 0 ${counts.length} 1`}
        preserveAspectRatio="none"
      >
        <path d={bars(false)} />
        <path d={bars(true)} data-passes />
      </svg>
      <RangeSlider
        size="sm"
        {...{ min, max }}
        minRange={0}
        label={null}
        thumbFromLabel="Lower end"
        thumbToLabel="Upper end"
        value={[from, to]}
        onChange={([a, b]) =>
          onChange({
            ...(a !== from && { low: value(a, min) }),
            ...(b !== to && { high: value(b, max) }),
          })
        }
      />
      <Group justify="space-between" mt={4} fz="xs" c="dimmed">
        <span>{quantity(first)}</span>
        <Text span inherit role="status" aria-label="Passing">
          {total
            ? `About ${Math.round(100 * share)}% of these pixels pass`
            : "No such pixels are left"}
        </Text>
        <span>{quantity(last)}</span>
      </Group>
    </div>
  );
}
