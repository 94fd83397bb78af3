/** The steps of a procedure as data: what they are called, and what they read. */
import type { components } from "../api/schema.gen";
import type { Source } from "../derived/recipe";
import { plural, quantity } from "../ui/format";

type Wire = components["schemas"];
export type ThresholdStep = Wire["ThresholdStep"];
export type ClusterStep = Wire["ClusterStep"];
export type RulesStep = Wire["RulesStep-Input"];
export type EditStep = Wire["EditStep"];
export type Rule = Wire["TreeRule-Input"];
export type Step = ThresholdStep | ClusterStep | RulesStep | EditStep;
export type Signatures = Wire["ClusterSignatures"];
export type Inputs = Record<string, Source["binding"]>;

export interface Work {
  inputs: Inputs;
  steps: Step[];
}

export const [UNASSIGNED, SELECTED, MIXED] = ["(unassigned)", "(selected)", "(mixed)"] as const;
export const OPEN: string[] = [UNASSIGNED, SELECTED, MIXED];
export const SCENE = "scene";
export const HIGHLIGHT = "#ff2fd0";

export function isBound(binding: Source["binding"] | undefined, source: Source): boolean {
  const { scene_id, result_id } = source.binding;
  return scene_id
    ? binding?.scene_id === scene_id
    : !!result_id && binding?.result_id === result_id;
}

/** The names under which the steps read these sources, and the inputs with any that are new. */
export function withSources(given: Inputs, sources: Source[]): [string[], Inputs] {
  const inputs = { ...given };
  const names = sources.map((source) => {
    const known = Object.keys(inputs).find((name) => isBound(inputs[name], source));
    let number = 1;
    while (`layer${number}` in inputs) number++;
    const name = known ?? `layer${number}`;
    inputs[name] = source.binding;
    return name;
  });
  return [names, inputs];
}

export function layersOf(step: Step): string[] {
  if (step.kind === "edit") return [];
  return step.kind === "rules" ? (step.layers ?? [SCENE]) : [step.layer ?? SCENE];
}

function testsIn(node: Rule["yes"]): number {
  return node && typeof node === "object" ? 1 + testsIn(node.yes) + testsIn(node.no) : 0;
}

export function describe(step: Step): { title: string; detail: string } {
  switch (step.kind) {
    case "threshold": {
      const low = step.low == null ? "" : `${quantity(step.low)} ≤ `;
      const high = step.high == null ? "" : ` ≤ ${quantity(step.high)}`;
      return { title: `Threshold: ${step.label}`, detail: `${low}${step.formula}${high}` };
    }
    case "cluster": {
      const labels = step.signatures?.clusters.map(({ label }) => label) ?? [];
      const mixed = labels.filter((label) => label === MIXED).length;
      const classed = labels.filter(Boolean).length - mixed;
      const done = `${classed} of ${labels.length} given a class, ${mixed} mixed`;
      return {
        title: `Cluster the ${step.among ?? "unassigned"} pixels`,
        detail:
          step.purity != null ? "Labelled by samples" : labels.length ? done : "No labels yet",
      };
    }
    case "rules":
      return { title: "Rule tree", detail: plural(testsIn(step.tree), "test") };
    case "edit":
      return { title: "Correct by hand", detail: plural(step.edits?.length ?? 0, "polygon") };
  }
}

/** Whether both describe the very same clusters, so that labels go by position. */
export function sameClusters(one: Signatures, other: Signatures): boolean {
  const means = ({ clusters }: Signatures) => JSON.stringify(clusters.map(({ mean }) => mean));
  return means(one) === means(other);
}
