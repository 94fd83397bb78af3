import { expect, test } from "vitest";
import { bandOptions, presetsFor } from "./bands";

test("presets follow the roles, whatever the order of the bands", () => {
  const bands = (["nir", null, "blue", "red", "green"] as const).map((role) => ({
    name: "",
    role,
  }));
  expect(presetsFor(bands)).toEqual([
    { label: "Natural colour", value: "4,5,3" },
    { label: "Colour infrared", value: "1,4,5" },
  ]);
});

test("bands of one role are told apart by their dates", () => {
  const bands = ["2013-09-14", "2013-10-16"].map((date) => ({
    name: "",
    role: "ndvi" as const,
    date,
  }));
  expect(bandOptions(bands)[1]?.label).toBe("2 · NDVI · 2013-10-16");
  expect(bandOptions(bands.slice(1))[0]?.label).toBe("1 · NDVI");
});
