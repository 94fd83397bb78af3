/** Saved models are results of kind "model". The address names the one inspected: `model`. */
import { api, call } from "../api/client";
import type { components } from "../api/schema.gen";
import type { Result } from "../api/types";
import { setParams, useParam } from "../app/address";
import { useResults } from "../classify/results";
import { showNewMap } from "../classify/run";
import { recipeRun, type Source } from "../derived/recipe";
import { keep } from "../derived/run";
import { followJob } from "../jobs/jobs";
import { sampleQueue } from "../samples/store";
import { uploadFiles } from "../uploads/upload";
import { showPanel } from "../workspace/frame";
import { inProject } from "../workspace/project";

type Schemas = components["schemas"];

export const useModels = () => useResults({ kind: "model" });

export function usePickedModel(): Result | undefined {
  const id = Number(useParam("model"));
  return useModels().find((model) => model.id === id);
}

/** Without a model, the panel shows that of the class map. */
export function inspectModel(model?: Result): void {
  setParams({ model: model?.id });
  showPanel("model");
}

/** Whether one model made the map, before any clean-up. */
export function hasModel({ recipe, step }: Result): boolean {
  const find = (name: unknown) => recipe.steps.find(({ id }) => id === `${name}`);
  let last = find(step);
  while (last && !last.inputs?.model) last = find(last.inputs?.map);
  return !!last;
}

/** The model that made a map, and the image that it read, as inputs of other operations. */
export function partsOf(map: Result): { model: Source; features: Source } {
  const part = (part: "model" | "features", kind: Source["kind"], name: string): Source => {
    const binding = { result_id: map.id, part };
    return { id: `${part}${map.id}`, group: "Layers", kind, name, bands: [], binding };
  };
  return {
    model: part("model", "model", `Model · ${map.name}`),
    features: part("features", "image", `Features · ${map.name}`),
  };
}

export async function saveModel(map: Result, name: string): Promise<void> {
  inspectModel(await keep(recipeRun("save_model", { model: [partsOf(map).model] }, {}), name));
}

export async function importModel(file: File): Promise<void> {
  const [upload_id = 0] = await uploadFiles([file]);
  const request = { ...inProject(), body: { upload_id } };
  const job = await call(api.POST("/api/v1/projects/{project_id}/models/imports", request));
  inspectModel((await followJob(job)).results[0]);
}

export async function trainModel(body: Schemas["ModelTraining"]): Promise<void> {
  await sampleQueue().flush();
  const job = await call(
    api.POST("/api/v1/projects/{project_id}/models", { ...inProject(), body }),
  );
  inspectModel((await followJob(job)).results[0]);
}

export async function applyModel(model: Result, body: Schemas["ModelApplication"]): Promise<void> {
  const request = { ...inProject({ result_id: model.id }), body };
  const route = "/api/v1/projects/{project_id}/models/{result_id}/maps";
  showNewMap(await followJob(await call(api.POST(route, request))));
}
