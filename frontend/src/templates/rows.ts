import type { Command, MapLayer, Panel, Tool } from "../workspace/frame";

export const templatesLayers: MapLayer[] = [];
export const templatesPanels: Panel[] = [];
export const templatesTools: Tool[] = [];
export const templatesCommands: Command[] = [];
