import { expect, test } from "vitest";
import { presetsFor } from "./bands";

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
