/** From an operation and the things chosen for its inputs to the request that runs it. */
import type { components } from "../api/schema.gen";
import type { Band, Operation, Result } from "../api/types";

export type RecipeRun = components["schemas"]["RecipeRun"];
export type Port = Operation["inputs"][string];

/** Anything in the project that can be an input. */
export interface Source {
  id: string;
  name: string;
  group: string;
  kind: Result["kind"];
  binding: components["schemas"]["Binding"];
  bands: Band[];
  legend?: Result["legend"];
  layer?: string | null;
}

export type Inputs = Record<string, Source[]>;

const ALSO_ACCEPTED: Record<string, string[]> = { image: ["map", "segments"], shapes: ["samples"] };

export function accepts(port: Port, { kind }: Pick<Source, "kind">): boolean {
  return kind === port.kind || !!ALSO_ACCEPTED[port.kind]?.includes(kind);
}

/**
 * A first guess at the inputs: each that is needed takes the first source that fits and is not yet
 * used. Shapes are left to the user, since the training samples are seldom what is meant.
 */
export function suggestInputs(
  { inputs }: Pick<Operation, "inputs">,
  sources: Pick<Source, "id" | "kind">[],
): Record<string, string[]> {
  const unused = new Set(sources);
  const suggested: Record<string, string[]> = {};
  for (const [name, port] of Object.entries(inputs)) {
    const fitting = [...unused].filter((source) => accepts(port, source));
    const kind = name === "mask" ? "map" : port.kind;
    const best = fitting.find((source) => source.kind === kind) ?? fitting[0];
    if (!best || port.optional || port.kind === "shapes") continue;
    unused.delete(best);
    suggested[name] = [best.id];
  }
  return suggested;
}

export function recipeRun(op: string, inputs: Inputs, params: object): RecipeRun {
  const links = Object.entries(inputs).map(([port, given]) => [port, given.map(({ id }) => id)]);
  const sources = Object.values(inputs).flat();
  return {
    recipe: {
      steps: [{ id: op, op, inputs: Object.fromEntries(links), params: { ...params } }],
      outputs: [op],
    },
    inputs: Object.fromEntries(sources.map(({ id, binding }) => [id, binding])),
  };
}
