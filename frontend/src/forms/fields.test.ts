import { expect, test } from "vitest";
import { fieldsOf } from "./fields";

test("the shapes that pydantic writes become fields", () => {
  const fields = fieldsOf({
    $defs: { Measure: { title: "Measure", type: "string", enum: ["mean", "entropy"] } },
    required: ["band"],
    properties: {
      band: { format: "band", anyOf: [{ type: "integer" }, { type: "string" }] },
      max_depth: {
        title: "Max Depth",
        default: null,
        anyOf: [{ type: "integer", exclusiveMinimum: 0 }, { type: "null" }],
      },
      measures: {
        title: "GLCM measures",
        type: "array",
        items: { $ref: "#/$defs/Measure" },
        default: ["mean"],
      },
      priors: { type: "object" },
    },
  });
  expect(fields).toMatchObject([
    { kind: "band", required: true, nullable: false },
    { kind: "integer", label: "Max depth", nullable: true, min: 1 },
    {
      kind: "choice",
      label: "GLCM measures",
      many: true,
      choices: ["mean", "entropy"],
      initial: ["mean"],
    },
    { kind: "json" },
  ]);
});
