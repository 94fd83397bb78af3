/** Live layers and tables of steps, saved or not. */
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData } from "@tanstack/react-query";
import { api, call } from "../api/client";
import type { Result, Schemas } from "../api/types";
import { awaitJob, awaitResult } from "../jobs/jobs";
import { useClasses } from "../samples/classes";
import { inProject, useProjectQuery } from "../workspace/project";
import type { InHand } from "./screen";
import {
  type ClusterStep,
  type Signatures,
  type Step,
  sameClusters,
  type ThresholdStep,
  type Work,
} from "./steps";

interface Tables {
  map: Schemas["Areas"];
  clusters: Schemas["Clusters"];
  values: Schemas["Histogram"];
}

/** Sorts keys and drops nulls, so that a step is the same before and after the server has seen it. */
function canonical(value: unknown): string {
  return JSON.stringify(value, (_, part) =>
    part && typeof part === "object" && !Array.isArray(part)
      ? Object.fromEntries(
          Object.entries(part)
            .filter(([, each]) => each != null)
            .sort(([a], [b]) => a.localeCompare(b)),
        )
      : part,
  );
}

/** While `busy`, the layer and the table are those of the request before. */
export function useView<Show extends keyof Tables>(show: Show, work: Work | undefined) {
  const legend = useClasses().map(({ name, colour, parent_id }) => [name, colour, parent_id]);
  const wanted = work && canonical({ show, inputs: work.inputs, steps: work.steps });
  const [settled] = useDebouncedValue(wanted, 200);
  const query = useProjectQuery(["guided-view", settled, show === "map" && legend], {
    async queryFn({ signal }) {
      const request = { ...inProject(), body: JSON.parse(settled as string) };
      const job = await call(api.POST("/api/v1/projects/{project_id}/procedure-previews", request));
      await awaitResult(job, signal); // which cancels it if it is overtaken
      return (await awaitJob(job)).results as [Result, Result];
    },
    enabled: !!settled,
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 60_000, // the server forgets overtaken previews after ten minutes
  });
  const [layer, table] = (wanted && query.data) || [];
  const current = settled === wanted;
  return {
    layer: layer?.layer ?? undefined,
    table: table?.table as Tables[Show] | undefined,
    notes: layer?.notes ?? [],
    error: current ? query.error : null,
    busy: !!wanted && (!current || query.isPending || query.isPlaceholderData),
  };
}

export function followedBy({ inputs, steps }: Work, step: Step): Work {
  return { inputs, steps: [...steps, step] };
}

/** The values do not depend on the range, so moving it asks nothing of the server. */
export function useValues({ step, before }: InHand<ThresholdStep>) {
  const { kind, layer, formula, among } = step;
  return useView("values", followedBy(before, { kind, layer, formula, among }));
}

/** Nor do clusters depend on their labels. The server is asked only to carry labels over. */
export function useClusters({ step, before }: InHand<ClusterStep>) {
  const found = useView(
    "clusters",
    followedBy(before, { ...step, signatures: null, purity: null }),
  );
  const table = found.busy ? undefined : found.table;
  const own = step.signatures;
  const foreign = table && (step.purity != null || (own && !sameClusters(own, table.signatures)));
  const carried = useView("clusters", foreign ? followedBy(before, step) : undefined);
  const labelled = carried.busy ? undefined : carried.table;
  const signatures: Signatures | undefined = foreign
    ? labelled?.signatures
    : table && (own ?? table.signatures);
  return {
    layer: table && found.layer,
    shares: table?.shares ?? [],
    signatures,
    notes: (labelled ?? table)?.notes ?? [],
    error: found.error ?? carried.error,
  };
}
