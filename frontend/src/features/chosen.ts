import type { Scene } from "../api/types";
import { projectStore } from "../workspace/project";

const useChosen = projectStore<Record<number, number[] | undefined>>({}, "bands");

/** The numbers of the bands to classify on; undefined while that is all of them. */
export function useChosenBands(scene: Scene | undefined): number[] | undefined {
  return useChosen((chosen) => scene && chosen[scene.id]);
}

export function chooseBands(scene: Scene, bands: number[]): void {
  const everyBand = bands.length === scene.bands.length;
  useChosen.setState({ [scene.id]: everyBand ? undefined : bands.toSorted((a, b) => a - b) });
}
