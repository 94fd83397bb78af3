import type { Geometry, MultiPolygon, Polygon } from "geojson";
import { expect, test } from "vitest";
import { cutOut } from "./cutting";

function box(west: number, south: number, east: number, north: number): Geometry {
  const xs = [west, east, east, west, west];
  const ys = [south, south, north, north, south];
  return { type: "Polygon", coordinates: [xs.map((x, index) => [x, ys[index] as number])] };
}

const field = box(0, 0, 10, 10);

test("a cut makes a hole, trims an edge, splits or removes", () => {
  expect((cutOut(field, box(4, 4, 6, 6)) as Polygon).coordinates).toHaveLength(2);
  expect(cutOut(field, box(5, -1, 11, 11))).toEqual(box(0, 0, 5, 10));
  expect((cutOut(field, box(4, -1, 6, 11)) as MultiPolygon).type).toBe("MultiPolygon");
  expect(cutOut(field, box(-1, -1, 11, 11))).toBeNull();
});

test("points, and polygons that are only touched, stay as they are", () => {
  const point: Geometry = { type: "Point", coordinates: [5, 5] };
  expect(cutOut(point, field)).toBe(point);
  expect(cutOut(field, box(10, 0, 20, 10))).toBe(field);
});
