import type { Result, Scene } from "../api/types";

type Mapped = Pick<Result, "scene_ids">;
type Dated = Pick<Scene, "id" | "date">;

/** The date of a map's imagery, if that has exactly one. */
export function dateOf({ scene_ids }: Mapped, scenes: Dated[]): string | undefined {
  const dates = scenes.flatMap(({ id, date }) => (date && scene_ids.includes(id) ? date : []));
  return new Set(dates).size === 1 ? dates[0] : undefined;
}

/** Of maps listed newest first, the two newest: by their imagery's dates, or else as they were made. */
export function earlierAndLater<T extends Mapped>(maps: T[], scenes: Dated[]): T[] {
  const pair = maps.slice(0, 2).reverse();
  const [first, second] = pair.map((map) => dateOf(map, scenes));
  return first && second && first > second ? pair.reverse() : pair;
}
