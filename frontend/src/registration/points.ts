import { projectStore } from "../workspace/project";

export type Side = "image" | "reference";
/** Longitude, then latitude. */
export type Place = [number, number];
/** A control point. The newest may still lack one of its sides. */
export type Pair = Partial<Record<Side, Place>>;

/** By pair of images, and remembered: picking points is slow work. */
export const usePairs = projectStore<Record<string, Pair[] | undefined>>({}, "control-points");

export function isWhole(pair: Pair): boolean {
  return !!pair.image && !!pair.reference;
}

/** A click completes the unfinished pair, or moves its first half, or starts a new pair. */
export function withClick(pairs: Pair[], side: Side, place: Place): Pair[] {
  return [...pairs.filter(isWhole), { ...pairs.find((pair) => !isWhole(pair)), [side]: place }];
}

export function pointsNeeded(order: number): number {
  return ((order + 1) * (order + 2)) / 2;
}
