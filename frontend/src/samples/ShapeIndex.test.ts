import type { Geometry } from "geojson";
import { expect, test } from "vitest";
import { project, ShapeIndex } from "./ShapeIndex";

const ring = (low: number, high: number) => [
  [low, low],
  [high, low],
  [high, high],
  [low, high],
  [low, low],
];
const polygon = (...coordinates: number[][][]): Geometry => ({ type: "Polygon", coordinates });
const REACH = 0.1 / 360;

test("Web Mercator's corners are those of the unit square", () => {
  expect(project([-180, 85.0511287798])).toEqual([0, expect.closeTo(0, 9)]);
  expect(project([180, -85.0511287798])).toEqual([1, expect.closeTo(1, 9)]);
});

test("a click finds the smallest sample under it, and nothing in a hole", () => {
  const index = new ShapeIndex();
  index.update([
    ["field", polygon(ring(0, 10), ring(6, 8))],
    ["pond", polygon(ring(1, 3))],
    ["tree", { type: "Point", coordinates: [2, 2] }],
  ]);
  const at = (degrees: number) => index.at(project([degrees, degrees]), REACH)?.key;
  expect([5, 1.5, 2.05, 7, 11].map(at)).toEqual(["field", "pond", "tree", undefined, undefined]);
});

test("a moved sample reports the place that it left and the one that it took", () => {
  const index = new ShapeIndex();
  index.update([["a", polygon(ring(0, 1))]]);
  const places = index.update([["a", polygon(ring(36, 37))]]);
  expect(places.map((place) => place.minX)).toEqual([0.5, 0.6]);
  expect(index.at(project([0.5, 0.5]), REACH)).toBeUndefined();
});
