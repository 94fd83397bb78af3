import type { Operation } from "../api/types";
import { useClassMap, useClassMaps } from "../classify/results";
import { showNewMap } from "../classify/run";
import { OperationPanel } from "../derived/OperationPanel";
import type { RecipeRun } from "../derived/recipe";
import { ofResult } from "../derived/sources";
import { hasModel, partsOf } from "../models/library";
import { keepWithAreas } from "./keeping";
import { RecodeForm } from "./RecodeForm";

const ON_MAPS = ["majority", "minimum_mapping_unit", "recode", "vote"];
const ON_MODELS = ["smooth_probabilities", "confidence", "probabilities"];

/** Works on the shown class map. What it keeps is a class map like any other. */
export function CleanUp() {
  const map = useClassMap();
  const maps = useClassMaps();
  if (!map) return null;
  const parts = hasModel(map) ? partsOf(map) : undefined;
  const usual: Record<string, string[]> = {
    map: [ofResult(map).id],
    maps: maps.slice(0, 3).map((each) => ofResult(each).id),
    ...(parts && { model: [parts.model.id], image: [parts.features.id] }),
  };
  const inputs = (operation: Operation) =>
    Object.fromEntries(Object.keys(operation.inputs).map((port) => [port, usual[port] ?? []]));
  return (
    <OperationPanel
      title="Clean-up and confidence"
      groups={["classify"]}
      hint="Remove speckle, merge classes, combine maps, or see where the model is unsure."
      about={{
        prompt: "Choose an operation",
        operations: parts ? [...ON_MAPS, ...ON_MODELS] : ON_MAPS,
        sources: Object.values(parts ?? {}),
        inputs,
        forms: { recode: RecodeForm },
        keepMap,
      }}
    />
  );
}

async function keepMap(run: RecipeRun, name: string): Promise<undefined> {
  showNewMap(await keepWithAreas(run, name));
}
