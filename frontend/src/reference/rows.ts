import type { Command, MapLayer, Panel, Tool } from "../workspace/frame";

export const referenceLayers: MapLayer[] = [];
export const referencePanels: Panel[] = [];
export const referenceTools: Tool[] = [];
export const referenceCommands: Command[] = [];
