import type { Command, MapLayer, Panel, Tool } from "../workspace/frame";

export const guidedLayers: MapLayer[] = [];
export const guidedPanels: Panel[] = [];
export const guidedTools: Tool[] = [];
export const guidedCommands: Command[] = [];
