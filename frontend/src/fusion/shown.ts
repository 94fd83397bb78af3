import { lastStep, useInputsOf } from "../derived/lineage";
import { recipeRun } from "../derived/recipe";
import { useShownResult } from "../derived/results";

/** The fusion on the map, if it is one, with the requests for what it is compared with. */
export function useShownFusion() {
  const result = useShownResult();
  const inputs = useInputsOf(result);
  const step = lastStep(result);
  if (!result || step?.op !== "fuse") return undefined;
  const { method = "wavelet", ...settings } = step.params ?? {};
  const known = inputs.image?.length && inputs.sharp?.length;
  const run = (op: string, more = {}) =>
    known ? recipeRun(op, inputs, { ...settings, ...more }) : undefined;
  return {
    result,
    method: method as string,
    resampling: method === "resampling" ? undefined : run("fuse", { method: "resampling" }),
    quality: run("fusion_quality"),
  };
}
