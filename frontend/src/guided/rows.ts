import { Pentagon, Route } from "lucide-react";
import { undoCorner } from "../map/draw";
import { currentMap } from "../map/view";
import { lazily } from "../ui/lazily";
import type { Command, MapLayer, Panel, Tool } from "../workspace/frame";
import { PAINT, paintPolygons } from "./HandEditor";
import { SoFarLayer, StepLayer } from "./layers";
import { travel } from "./procedures";
import { classKeys, isGuiding, PANEL, useIsGuiding } from "./screen";

const GuidedPanel = lazily(async () => (await import("./GuidedPanel")).GuidedPanel);
const shown = { usePresent: useIsGuiding, overlay: true };
const keys = { group: "Guided mapping", when: isGuiding };

export const guidedLayers: MapLayer[] = [
  { id: "guided-step", title: "Mask or clusters", Layer: StepLayer, opacity: 0.8, ...shown },
  { id: "guided-map", title: "Map so far", Layer: SoFarLayer, opacity: 0.8, ...shown },
];

export const guidedPanels: Panel[] = [
  {
    id: PANEL,
    title: "Guided mapping",
    icon: Route,
    Body: GuidedPanel,
    wide: true,
    needsEditor: true,
  },
];

export const guidedTools: Tool[] = [
  {
    id: PAINT,
    title: "Correct by hand",
    icon: Pentagon,
    hint: "Click each corner, then the first again.",
    start: paintPolygons,
  },
];

export const guidedCommands: Command[] = [
  {
    ...keys,
    keys: [..."1234567890"],
    keysLabel: "1 … 9, 0",
    help: "Label the cluster; 0 is mixed",
    when: () => !!classKeys.onDigit,
    run: (key) => classKeys.onDigit?.(Number(key)),
  },
  {
    ...keys,
    keys: ["mod+z"],
    help: "Undo a step or a label",
    run: () => undoCorner(currentMap()) || travel("past"),
  },
  { ...keys, keys: ["mod+shift+z", "mod+y"], help: "Redo it", run: () => travel("future") },
];
