/** Short jobs that follow the samples. One that is overtaken is cancelled on the server too. */
import { keepPreviousData, useIsFetching } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api, call } from "../api/client";
import type { components } from "../api/schema.gen";
import type { Classification, Result } from "../api/types";
import { useClassMaps } from "../classify/results";
import { useClassifiedImage } from "../derived/sources";
import { awaitResult } from "../jobs/jobs";
import { useClasses } from "../samples/classes";
import { useSets } from "../samples/sets";
import { sampleQueue, useSaves } from "../samples/store";
import { inProject, projectKey, useProjectQuery } from "../workspace/project";

export type Review = components["schemas"]["Review"];
type Table = NonNullable<Result["table"]>;
export type TableOf<Type> = Extract<Table, { type?: Type }>;

const REPAINT_MS = 400;
const FOLLOWING = { placeholderData: keepPreviousData, staleTime: Infinity, gcTime: 0 };

/** The request, and all else that its answer depends on, as text. */
function useQuestion(request: Classification | undefined): string | undefined {
  const revision = useSets().find(({ id }) => id === request?.sample_set_id)?.revision;
  const saves = useSaves().count;
  const legend = useClasses().map((each) => [each.code, each.name, each.colour, each.parent_id]);
  const image = useClassifiedImage()?.layer;
  const [newestMap] = useClassMaps();
  const autoChoice = request?.method === "auto" && newestMap?.id;
  return request && JSON.stringify([request, revision, saves, legend, image, autoChoice]);
}

export function usePreviewOf(request: Classification | undefined) {
  return useProjectQuery(["live-map", useQuestion(request)], {
    async queryFn({ signal }) {
      const options = { ...inProject(), body: request as Classification };
      const job = await call(api.POST("/api/v1/projects/{project_id}/previews", options));
      return awaitResult(job, signal);
    },
    enabled: !!request,
    ...FOLLOWING,
  });
}

export async function review(body: Review, signal: AbortSignal): Promise<Result> {
  const options = { ...inProject(), body };
  const job = await call(api.POST("/api/v1/projects/{project_id}/reviews", options));
  return awaitResult(job, signal);
}

/** A review reads every sample, so a large project waits for a longer pause: 10 s at 50,000. */
function backgroundPause(): number {
  return Math.max(REPAINT_MS, sampleQueue().samples.size / 5);
}

/** It waits for the live map's model, and in the background also for a pause in the drawing. */
export function useReview(request: Review | undefined) {
  const question = useQuestion(request);
  const background = request?.background;
  const [settled, settle] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => settle(question), background ? backgroundPause() : 0);
    return () => clearTimeout(timer);
  }, [question, background]);
  const refitting = useIsFetching({ queryKey: projectKey("live-map") }) > 0;
  const query = useProjectQuery(["review", question], {
    queryFn: ({ signal }) => review(request as Review, signal),
    enabled: !!request && settled === question && !refitting,
    ...FOLLOWING,
  });
  return {
    result: request && query.data,
    error: query.error,
    /** The result, if there is one, is about earlier samples. */
    dated: !!request && (query.isPending || query.isPlaceholderData),
  };
}

export function useReviewTable<Type extends Table["type"]>(type: Type, request?: Review) {
  const { result, ...state } = useReview(request);
  const table = result?.table?.type === type ? (result?.table as TableOf<Type>) : undefined;
  return { table, ...state };
}
