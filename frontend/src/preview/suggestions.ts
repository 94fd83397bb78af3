/** A round of places to draw next. It stays as it is while they are visited. */
import { queryClient } from "../api/cache";
import type { Classification } from "../api/types";
import { sampleQueue } from "../samples/store";
import { projectKey, projectStore, useProjectQuery } from "../workspace/project";
import { review, type TableOf } from "./following";
import { showPreview } from "./live";

type Places = TableOf<"places">;

export const useTour = projectStore<{ round?: number; at: number }>({ at: 0 });

export function newRound(): void {
  showPreview(true);
  useTour.setState({ round: Date.now(), at: 0 });
}

export function endRound(): void {
  useTour.setState({ round: undefined });
}

/** Past the last place, a new round starts, which knows what has been drawn meanwhile. */
export function stepSuggestion(by: 1 | -1): void {
  const { round, at } = useTour.getState();
  const state = queryClient.getQueryState<Places>(projectKey("suggestions", round));
  if (state?.fetchStatus === "fetching") return;
  if (round && at + by < (state?.data?.places.length ?? 0))
    useTour.setState({ at: Math.max(0, at + by) });
  else newRound();
}

export function useSuggestions(request: Classification) {
  const { round } = useTour();
  return useProjectQuery(["suggestions", round], {
    async queryFn({ signal }) {
      await sampleQueue().flush();
      return (await review({ ...request, op: "uncertain_places" }, signal)).table as Places;
    },
    enabled: !!round,
    staleTime: Infinity,
    gcTime: 0,
  });
}
