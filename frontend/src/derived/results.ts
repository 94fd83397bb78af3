/** Layers and tables that operations have made. The address names the one shown: `layer`. */
import type { Result } from "../api/types";
import { setParams, useParam } from "../app/address";
import { useResults } from "../classify/results";
import { setLook } from "../map/Layers";
import { showPanel, useFrame } from "../workspace/frame";
import { useDraft } from "./draft";

export function useSelectedResult(): Result | undefined {
  const id = Number(useParam("layer"));
  return useResults().find((result) => result.id === id);
}

/** The preview while an operation is being set up, and otherwise the selected result. */
export function useShownResult(): Result | undefined {
  const selected = useSelectedResult();
  return useDraft((draft) => draft.preview) ?? selected;
}

export function selectResult(result: Result | undefined): void {
  setParams({ layer: result?.id, layerBands: undefined });
  if (result) reveal(result);
}

export function reveal(result: Result): void {
  if (result.table || result.recipe.steps.at(-1)?.op === "fuse") showPanel("table");
  setLook("derived", { visible: true });
  useFrame.setState({ flicked: false });
}
