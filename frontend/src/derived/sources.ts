import { useMaker } from "../api/operations";
import type { Result, Scene } from "../api/types";
import { useResults } from "../classify/results";
import { useScene, useScenes } from "../imagery/scenes";
import { useSets } from "../samples/sets";
import { projectStore } from "../workspace/project";
import { useDraft } from "./draft";
import type { Source } from "./recipe";
import { useSelectedResult } from "./results";

export const DRAWN = "drawn";

function ofScene({ id, name, bands, layer }: Scene): Source {
  const binding = { scene_id: id };
  return { id: `scene${id}`, group: "Scenes", kind: "image", name, bands, layer, binding };
}

export function ofResult({ id, name, kind, bands, legend, layer }: Result): Source {
  const binding = { result_id: id };
  return {
    id: `result${id}`,
    group: "Layers",
    kind,
    name,
    bands: bands ?? [],
    legend,
    layer,
    binding,
  };
}

/** All that can be an input, starting with what is on the map. */
export function useSources(): Source[] {
  const [scene, selected] = [useScene(), useSelectedResult()];
  const drawn = useDraft((draft) => draft.drawn);
  const offered = useDraft((draft) => draft.offered) ?? [];
  const sets = useSets().map(({ id, name }): Source => {
    const binding = { sample_set_id: id };
    return { id: `set${id}`, group: "Sample sets", kind: "samples", name, bands: [], binding };
  });
  const sources = [
    ...(selected ? [ofResult(selected)] : []),
    ...(scene ? [ofScene(scene)] : []),
    ...useScenes().map(ofScene),
    ...useResults().map(ofResult),
    ...sets,
    ...offered,
  ];
  if (drawn) {
    const binding = { geometry: drawn } as Source["binding"];
    const name = drawn.type === "LineString" ? "The line you drew" : "The area you drew";
    sources.push({ id: DRAWN, group: "Drawn", kind: "shapes", name, bands: [], binding });
  }
  return [...new Map(sources.map((source) => [source.id, source])).values()];
}

/** Options for a `Select`, under their headings. */
export function sourceOptions(sources: Source[]) {
  return ["Scenes", "Layers", "Sample sets", "Drawn"].map((group) => ({
    group,
    items: sources
      .filter((source) => source.group === group)
      .map(({ id, name }) => ({ value: id, label: name })),
  }));
}

/** For each scene, the layer that is classified in its place. */
const useStandIns = projectStore<Record<number, string | undefined>>({}, "classified");

/** Images that a classifier may learn from. A map's local accuracy would give it the answers. */
function useImageLayers(): Result[] {
  const makerOf = useMaker();
  return useResults({ kind: "image" }).filter((layer) => makerOf(layer)?.group !== "assess");
}

/** The shown scene, then the images that were made from it. */
export function useClassifiable(): Source[] {
  const [scene, layers] = [useScene(), useImageLayers()];
  if (!scene) return [];
  const own = layers.filter(({ scene_ids }) => scene_ids.includes(scene.id));
  return [ofScene(scene), ...own.map(ofResult)];
}

/** The other images of the project, which can be stacked on this one. */
export function useStackable(image: Source | undefined): Source[] {
  return [...useScenes().map(ofScene), ...useImageLayers().map(ofResult)]
    .filter(({ id }) => id !== image?.id)
    .toSorted((a, b) => b.id.localeCompare(a.id, "en", { numeric: true }));
}

/** What the Features and Classify steps work on. */
export function useClassifiedImage(): Source | undefined {
  const scene = useScene();
  const chosen = useStandIns((standIns) => scene && standIns[scene.id]);
  const images = useClassifiable();
  return images.find(({ id }) => id === chosen) ?? images[0];
}

export function classifyInstead(sceneId: number, image: Result | string): void {
  useStandIns.setState({ [sceneId]: typeof image === "string" ? image : ofResult(image).id });
}
