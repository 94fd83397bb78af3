import { expect, test } from "vitest";
import type { Imagery } from "../../imagery/dated";
import { picturesOf, startingPictures } from "./pictures";

const DATES = ["2007-09-14", "2011-09-14", "2012-01-17", "2012-08-28", "2013-08-29"];
const bands = DATES.map((date) => ({ name: date, role: "ndvi", date }));
const pictures = picturesOf([{ name: "Stack", layer: "stack", bands } as Imagery]);
const firstThree = (mapped: string[]) =>
  startingPictures(pictures, mapped)
    .slice(0, 3)
    .map(({ date }) => date);

test("labelling starts on the dates that were mapped", () => {
  expect(firstThree(DATES.slice(1, 4))).toEqual(["2011-09-14", "2012-08-28", "2012-01-17"]);
});

test("without them it spans the series", () => {
  expect(firstThree([])).toEqual(["2007-09-14", "2013-08-29", "2012-01-17"]);
});
