import { useClassifiedImage, useStackable } from "../derived/sources";
import { useChosen, useFeatureChoice } from "../features/chosen";
import type { ComparisonRequest } from "./comparisons";

type FeatureSet = ComparisonRequest["feature_sets"][number];

/** What can be compared, from the Features step: the bands, each addition alone, and all together. */
export function useFeatureSets(): FeatureSet[] {
  const image = useClassifiedImage();
  const chosen = useChosen(image);
  const layers = useStackable(image).filter(({ id }) => chosen.layers.includes(id));
  const { choice } = useFeatureChoice();
  if (!image || !choice) return [];

  const bands = { ...choice, features: [], layers: [] };
  const named = (name: string) => `${choice.use_bands ? "Bands + " : ""}${name}`.slice(0, 150);
  const single = [
    ...chosen.features.map(({ op, params, name }) => ({
      ...bands,
      features: [{ op, params }],
      name: named(name),
    })),
    ...layers.map(({ binding, name }) => ({ ...bands, layers: [binding], name: named(name) })),
  ];
  const inUse = (choice.features?.length ?? 0) + (choice.layers?.length ?? 0);
  const multiscale = { use_bands: false, features: [{ op: "multiscale" }] };
  return [
    ...(choice.use_bands ? [{ ...bands, name: "Bands" }] : []),
    ...(inUse > 1 ? [{ ...choice, name: "All chosen features" }] : []),
    ...single,
    { ...image.binding, ...multiscale, name: "Multi-scale features" },
  ];
}
