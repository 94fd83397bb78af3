/** Jobs that judge features on the training samples. */

import { useMutation, useMutationState } from "@tanstack/react-query";
import { inlineError } from "../api/cache";
import { api, call } from "../api/client";
import type { Result } from "../api/types";
import { useResults } from "../classify/results";
import { keep } from "../derived/run";
import { useClassifiedImage } from "../derived/sources";
import type { Values } from "../forms/ParameterForm";
import { followJob } from "../jobs/jobs";
import { useTrainedClassCount, useTrainingSet } from "../samples/sets";
import { sampleQueue } from "../samples/store";
import { showPanel } from "../workspace/frame";
import { currentProject, inProject, projectKey, projectStore } from "../workspace/project";
import { choose, type FeatureChoice, type RankingOp, useChosen, useFeatureChoice } from "./chosen";

export const RANKINGS: Record<RankingOp, { tab: string; action: string; about: string }> = {
  best_textures: {
    tab: "Textures",
    action: "Find the best textures",
    about: "Tries each band, measure and window under the training samples.",
  },
  rank_features: {
    tab: "Separability",
    action: "Rank by separability",
    about: "Shows how well each band and feature separates the classes, alone and together.",
  },
  feature_importance: {
    tab: "Importance",
    action: "Rank by importance",
    about: "Shows how much a random forest uses each band and feature.",
  },
};
const THUMBNAIL_PX = 96;

export const useRankingView = projectStore<{ op: RankingOp; search: Values }>(
  { op: "best_textures", search: {} },
  "rankings",
);

type Request = FeatureChoice & { sample_set_id: number; params?: Values };

function searchTextures({ scene_id, result_id, bands, sample_set_id, params }: Request) {
  const step = {
    id: "textures",
    op: "best_textures",
    inputs: { image: "image", samples: "samples" },
    params: { bands, thumbnail_px: THUMBNAIL_PX, ...params },
  };
  const inputs = { image: { scene_id, result_id }, samples: { sample_set_id } };
  return keep({ recipe: { steps: [step], outputs: [step.id] }, inputs }, "Best textures");
}

async function rank(op: RankingOp, request: Request): Promise<Result> {
  if (op === "best_textures") return searchTextures(request);
  const options = { ...inProject(), body: { ...request, op }, signal: currentProject().signal };
  await sampleQueue().flush();
  const job = await call(api.POST("/api/v1/projects/{project_id}/feature-rankings", options));
  return (await followJob(job)).results[0] as Result;
}

/** The last ranking of this kind for the image, and the means to make another. */
export function useRanking(op: RankingOp) {
  const image = useClassifiedImage();
  const { choice, obstacle } = useFeatureChoice();
  const last = useChosen(image).rankings[op];
  const result = useResults().find(({ id }) => id === last?.id);
  const set = useTrainingSet();
  const trained = useTrainedClassCount() >= 2;
  const { search } = useRankingView();
  // The search looks at the bands only, so adding its winners does not date it.
  const own = op === "best_textures" && { features: [], layers: [], params: search };
  const request = choice && set && trained && { ...choice, sample_set_id: set.id, ...own };

  const mutationKey = projectKey("ranking", op);
  const { mutate } = useMutation({
    mutationKey,
    meta: inlineError,
    async mutationFn() {
      if (!image || !request) return;
      useRankingView.setState({ op });
      showPanel("features");
      const made = { id: (await rank(op, request)).id, request: JSON.stringify(request) };
      choose(image, ({ rankings }) => ({ rankings: { ...rankings, [op]: made } }));
    },
  });
  // Read from the cache, since the step and the panel each have a button.
  const attempt = useMutationState({ filters: { mutationKey } }).at(-1);
  return {
    result,
    error: attempt?.error,
    dated: !!result && (result.stale || last?.request !== JSON.stringify(request)),
    obstacle: request ? undefined : (obstacle ?? "Draw training samples of two classes first."),
    running: attempt?.status === "pending",
    run: () => mutate(),
  };
}
