import { AreaLayer } from "../classify/area";
import { ClassMapLayer } from "../classify/ClassMapLayer";
import { useClassMap } from "../classify/results";
import { useClassifySettings } from "../classify/settings";
import { SwipedMapLayer, useSwipedMap } from "../compare/swipe";
import { DerivedLayer } from "../derived/DerivedLayer";
import { useShownResult } from "../derived/results";
import { ResampledLayer } from "../fusion/ResampledLayer";
import { useShownFusion } from "../fusion/shown";
import { SceneLayer } from "../imagery/SceneLayer";
import { useScene } from "../imagery/scenes";
import { BaseMapControls, BaseMapLayer } from "../map/BaseMap";
import { SampleLayer } from "../samples/SampleLayer";
import type { MapLayer } from "./frame";

/** The map's layers, topmost first. */
export const layers: MapLayer[] = [
  {
    id: "area",
    title: "Area to classify",
    Layer: AreaLayer,
    usePresent: () => !!useClassifySettings().area,
  },
  { id: "samples", title: "Samples", Layer: SampleLayer },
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
    usePresent: () => !!useClassMap(),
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
