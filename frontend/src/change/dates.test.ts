import { expect, test } from "vitest";
import { earlierAndLater } from "./dates";

const scenes = [
  { id: 1, date: "2010-07-01" },
  { id: 2, date: "2020-07-01" },
  { id: 3, date: null },
];

function order(...newestFirst: number[][]): number[][] {
  const maps = newestFirst.map((scene_ids) => ({ scene_ids }));
  return earlierAndLater(maps, scenes).map(({ scene_ids }) => scene_ids);
}

test("the earlier map is that of the earlier scene, whichever was classified first", () => {
  expect(order([2], [1])).toEqual([[1], [2]]);
  expect(order([1], [2])).toEqual([[1], [2]]);
  expect(order([1, 3], [2, 3])).toEqual([
    [1, 3],
    [2, 3],
  ]);
});

test("without a date for each, the map that was made first is the earlier", () => {
  expect(order([1], [3], [2])).toEqual([[3], [1]]);
  expect(order([1, 2], [2])).toEqual([[2], [1, 2]]);
});
