import type { Command, MapLayer, Panel, Tool } from "../workspace/frame";

export const objectsLayers: MapLayer[] = [];
export const objectsPanels: Panel[] = [];
export const objectsTools: Tool[] = [];
export const objectsCommands: Command[] = [];
