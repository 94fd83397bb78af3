import { useParam } from "../app/address";
import { changeLayers } from "../change/rows";
import { AreaLayer } from "../classify/area";
import { ClassMapLayer } from "../classify/ClassMapLayer";
import { useClassMap } from "../classify/results";
import { useClassifySettings } from "../classify/settings";
import { SwipedMapLayer, useSwipedMap } from "../compare/swipe";
import { DerivedLayer } from "../derived/DerivedLayer";
import { useShownResult } from "../derived/results";
import { ResampledLayer } from "../fusion/ResampledLayer";
import { useShownFusion } from "../fusion/shown";
import { guidedLayers } from "../guided/rows";
import { SceneLayer } from "../imagery/SceneLayer";
import { useScene } from "../imagery/scenes";
import { BaseMapControls, BaseMapLayer } from "../map/BaseMap";
import { objectsLayers } from "../objects/rows";
import { DoubtLayer, PreviewLayer, UncertaintyLayer } from "../preview/layers";
import { useIsLive } from "../preview/live";
import { useLive } from "../preview/switches";
import { referenceLayers } from "../reference/rows";
import { SampleLayer } from "../samples/SampleLayer";
import { useSides } from "../side-by-side/pictures";
import { AgainstLayer, PictureLayer } from "../side-by-side/SideBySide";
import type { MapLayer } from "./frame";

/** The map's layers, topmost first. */
export const layers: MapLayer[] = [
  {
    id: "area",
    title: "Area to classify",
    Layer: AreaLayer,
    usePresent: () => !!useClassifySettings().area,
  },
  ...referenceLayers,
  { id: "doubts", title: "Samples to check", Layer: DoubtLayer, usePresent: useIsLive },
  { id: "samples", title: "Samples", Layer: SampleLayer },
  ...objectsLayers,
  ...guidedLayers,
  ...changeLayers,
  {
    id: "picture",
    title: "Left of the swipe",
    Layer: PictureLayer,
    usePresent: () => useParam("beside") === "swipe",
  },
  {
    id: "against",
    title: "Compared picture",
    Layer: AgainstLayer,
    usePresent: () => !!useSides().against,
  },
  {
    id: "uncertainty",
    title: "Where it is unsure",
    Layer: UncertaintyLayer,
    usePresent: () => [useIsLive(), useLive().uncertainty].every(Boolean),
    opacity: 0.85,
    overlay: true,
  },
  {
    id: "preview",
    title: "Previewed map",
    Layer: PreviewLayer,
    usePresent: useIsLive,
    opacity: 0.6,
    overlay: true,
  },
  {
    id: "swiped",
    title: "Swiped map",
    Layer: SwipedMapLayer,
    usePresent: () => !!useSwipedMap(),
    overlay: true,
  },
  {
    id: "map",
    title: "Class map",
    Layer: ClassMapLayer,
    usePresent: () => [useClassMap(), !useIsLive()].every(Boolean),
    overlay: true,
  },
  {
    id: "resampled",
    title: "Swipe to resampled",
    Layer: ResampledLayer,
    usePresent: () => !!useShownFusion()?.resampling,
    overlay: true,
  },
  {
    id: "derived",
    title: "Derived layer",
    Layer: DerivedLayer,
    usePresent: () => !!useShownResult()?.layer,
    overlay: true,
  },
  { id: "scene", title: "Imagery", Layer: SceneLayer, usePresent: () => !!useScene() },
  {
    id: "base",
    title: "Base map",
    Layer: BaseMapLayer,
    Controls: BaseMapControls,
    startsHidden: true,
  },
];
