import { expect, test } from "vitest";
import { type Port, suggestInputs } from "./recipe";

const port = (kind: Port["kind"], optional = false): Port => ({ kind, optional, many: false });
const sources = [
  { id: "clouds", kind: "map" },
  { id: "july", kind: "image" },
  { id: "may", kind: "image" },
  { id: "plots", kind: "samples" },
] as const;

test("each input gets its own source, of its own kind where there is one", () => {
  const inputs = { image: port("image"), sharp: port("image"), samples: port("samples") };
  expect(suggestInputs({ inputs }, [...sources])).toEqual({
    image: ["july"],
    sharp: ["may"],
    samples: ["plots"],
  });
});

test("a mask prefers a class map, and shapes and optional inputs stay empty", () => {
  const inputs = { mask: port("image"), area: port("shapes"), others: port("image", true) };
  expect(suggestInputs({ inputs }, [...sources])).toEqual({ mask: ["clouds"] });
});
