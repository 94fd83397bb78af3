import type { ComparisonTable, Entry } from "./comparisons";

export const SIGNIFICANT = 0.05;

export function bestEntry({ entries }: ComparisonTable): number {
  const scores = entries.map(({ accuracy }) => accuracy?.overall_accuracy ?? -1);
  return scores.indexOf(Math.max(...scores));
}

export function entryName({ method, features }: Entry): string {
  return `${method} on ${features}`;
}

/** The test of an entry against another, with differences as the entry less the other. */
export function testBetween({ tests }: ComparisonTable, entry: number, other: number) {
  const direct = tests.find(({ first, second }) => first === entry && second === other);
  const mirrored = tests.find(({ first, second }) => first === other && second === entry);
  if (!mirrored) return direct;
  const interval = mirrored.interval.map((bound) => -bound).reverse();
  return { ...mirrored, difference: -mirrored.difference, interval };
}

/** An axis of round percentages that holds every interval. */
export function accuracyAxis({ entries }: ComparisonTable) {
  const shares = entries.flatMap(({ accuracy }) =>
    accuracy ? [accuracy.overall_accuracy, ...(accuracy.overall_interval ?? [])] : [],
  );
  const [least, most] = [Math.min(...shares) * 100, Math.max(...shares) * 100];
  const step = [1, 2, 5, 10].find((each) => (most - least) / each <= 3) ?? 25;
  const high = Math.max(Math.ceil(most / step) * step, step);
  const low = Math.min(Math.floor(least / step) * step, high - step);
  return {
    ticks: Array.from({ length: (high - low) / step + 1 }, (_, index) => low + index * step),
    at: (share: number) => `${((share * 100 - low) / (high - low)) * 100}%`,
  };
}
