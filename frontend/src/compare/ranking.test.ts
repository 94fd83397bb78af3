import { expect, test } from "vitest";
import type { ComparisonTable } from "./comparisons";
import { accuracyAxis, bestEntry, testBetween } from "./ranking";

const table = {
  entries: [
    { accuracy: { overall_accuracy: 0.8, overall_interval: [0.72, 0.86] } },
    { accuracy: null },
    { accuracy: { overall_accuracy: 0.9, overall_interval: [0.85, 0.96] } },
  ],
  tests: [{ first: 0, second: 2, difference: -0.1, interval: [-0.15, -0.02] }],
} as unknown as ComparisonTable;

test("a test reads the same from either side", () => {
  expect(bestEntry(table)).toBe(2);
  expect(testBetween(table, 0, 2)).toMatchObject({ difference: -0.1, interval: [-0.15, -0.02] });
  expect(testBetween(table, 2, 0)).toMatchObject({ difference: 0.1, interval: [0.02, 0.15] });
  expect(testBetween(table, 1, 2)).toBeUndefined();
});

test("the axis holds every interval, and has a width when all are perfect", () => {
  expect(accuracyAxis(table).ticks).toEqual([70, 80, 90, 100]);
  const perfect = { entries: [{ accuracy: { overall_accuracy: 1 } }] } as ComparisonTable;
  expect(accuracyAxis(perfect).ticks).toEqual([99, 100]);
});
