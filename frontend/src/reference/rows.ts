import type { Command, MapLayer, Panel, Tool } from "../workspace/frame";
import { CellLayer, useCell } from "./cell";

export const referenceLayers: MapLayer[] = [
  { id: "cell", title: "Points of the cell", Layer: CellLayer, usePresent: () => !!useCell() },
];
export const referencePanels: Panel[] = [];
export const referenceTools: Tool[] = [];
export const referenceCommands: Command[] = [];
