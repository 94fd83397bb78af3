import type { Job } from "../api/types";
import type { RecipeRun } from "../derived/recipe";
import { start } from "../derived/run";
import { followJob } from "../jobs/jobs";

/** Runs a recipe that makes a map, and keeps the map with its areas. */
export async function keepWithAreas({ recipe, inputs }: RecipeRun, name: string): Promise<Job> {
  const areas = { id: "areas", op: "areas", inputs: { map: recipe.outputs } };
  const measured = { steps: [...recipe.steps, areas], outputs: [...recipe.outputs, "areas"] };
  return followJob(await start({ recipe: measured, inputs, name: name.slice(0, 200) }));
}
