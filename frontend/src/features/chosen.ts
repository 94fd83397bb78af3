import type { Source } from "../derived/recipe";
import { projectStore } from "../workspace/project";

const useChosen = projectStore<Record<string, number[] | undefined>>({}, "bands");

/** The numbers of the bands to classify on; undefined while that is all of them. */
export function useChosenBands(image: Source | undefined): number[] | undefined {
  return useChosen((chosen) => image && chosen[image.id]);
}

export function chooseBands(image: Source, bands: number[]): void {
  const everyBand = bands.length === image.bands.length;
  useChosen.setState({ [image.id]: everyBand ? undefined : bands.toSorted((a, b) => a - b) });
}
