/** What is asked about the active sample set, on the chosen bands and features. */
import { useMemo } from "react";
import type { LegendClass, SampleSet } from "../api/types";
import { useFeatureChoice } from "../features/chosen";
import { type Review, useReviewTable } from "../preview/following";
import { useClasses } from "../samples/classes";
import { useActiveSet } from "../samples/sets";
import { useQueue } from "../samples/store";

/** The active set, once it has a sample. */
export function useFilledSet(): SampleSet | undefined {
  const [set, classes] = [useActiveSet(), useClasses()];
  return useQueue((queue) => classes.some(({ id }) => set && queue.count(set.id, id)))
    ? set
    : undefined;
}

/** Undefined while there is no image or no sample. */
export function useSetReview(op: string, op_params: Review["op_params"] = {}): Review | undefined {
  const { choice } = useFeatureChoice();
  const set = useFilledSet();
  if (!choice || !set) return undefined;
  return { ...choice, sample_set_id: set.id, op, op_params, background: true };
}

export function useStatistics(each_sample: boolean) {
  return useReviewTable("sample_statistics", useSetReview("sample_statistics", { each_sample }));
}

export function useClassesByCode(): Map<number, LegendClass> {
  const classes = useClasses();
  return useMemo(() => new Map(classes.map((each) => [each.code, each])), [classes]);
}
