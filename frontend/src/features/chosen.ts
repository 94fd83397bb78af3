/** What the classifier looks at. Each image has its own choice, which this browser remembers. */
import type { components } from "../api/schema.gen";
import type { Source } from "../derived/recipe";
import { useClassifiedImage, useStackable } from "../derived/sources";
import type { Values } from "../forms/ParameterForm";
import { projectStore } from "../workspace/project";

export interface Feature {
  op: string;
  params: Values;
  name: string;
  bandCount: number;
  used: boolean;
}

export type RankingOp = "best_textures" | "rank_features" | "feature_importance";

interface Chosen {
  /** Their numbers; undefined while that is all of them. */
  bands?: number[];
  features: Feature[];
  /** The ids of other sources. */
  layers: string[];
  /** The last result of each ranking, and the request that made it, as JSON. */
  rankings: Partial<Record<RankingOp, { id: number; request: string }>>;
}

export type FeatureChoice = Pick<
  components["schemas"]["RankingRequest"],
  "scene_id" | "result_id" | "bands" | "use_bands" | "features" | "layers"
>;

const NOTHING_ADDED: Chosen = { features: [], layers: [], rankings: {} };
const useStore = projectStore<Record<string, Chosen>>({}, "features");

export function useChosen(image: Source | undefined): Chosen {
  return useStore((all) => (image && all[image.id]) ?? NOTHING_ADDED);
}

export function choose(image: Source, change: (chosen: Chosen) => Partial<Chosen>): void {
  useStore.setState(({ [image.id]: chosen = NOTHING_ADDED }) => ({
    [image.id]: { ...chosen, ...change(chosen) },
  }));
}

export function useChosenBands(image: Source | undefined): number[] | undefined {
  return useChosen(image).bands;
}

export function chooseBands(image: Source, bands: number[]): void {
  const everyBand = bands.length === image.bands.length;
  choose(image, () => ({ bands: everyBand ? undefined : bands.toSorted((a, b) => a - b) }));
}

/** Tells features apart by what they compute. */
export function featureKey({ op, params }: Pick<Feature, "op" | "params">): string {
  return JSON.stringify([op, params], (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value,
  );
}

/** Puts features at the end, or in the place of another. None is ever listed twice. */
export function putFeatures(image: Source, added: Feature[], replacing?: Feature): void {
  choose(image, ({ features }) => {
    const at = replacing ? features.map(featureKey).indexOf(featureKey(replacing)) : -1;
    const all = at < 0 ? [...features, ...added] : features.toSpliced(at, 1, ...added);
    return { features: [...new Map(all.map((each) => [featureKey(each), each])).values()] };
  });
}

/** The part of a request that says what to learn from, or why there is nothing. */
export function useFeatureChoice():
  | { choice: FeatureChoice; obstacle?: never }
  | { choice?: never; obstacle: string } {
  const image = useClassifiedImage();
  const chosen = useChosen(image);
  const layers = useStackable(image).filter(({ id }) => chosen.layers.includes(id));
  const features = chosen.features.filter(({ used }) => used);
  const use_bands = chosen.bands?.length !== 0;
  if (!image) return { obstacle: "Add a scene in the Imagery step first." };
  if (!use_bands && !features.length && !layers.length)
    return { obstacle: "Choose at least one band in the Features step." };
  return {
    choice: {
      ...image.binding,
      bands: chosen.bands,
      use_bands,
      features: features.map(({ op, params }) => ({ op, params })),
      layers: layers.map(({ binding }) => binding),
    },
  };
}
