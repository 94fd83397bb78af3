import type { Command, MapLayer, Panel, Tool } from "../workspace/frame";

export const changeLayers: MapLayer[] = [];
export const changePanels: Panel[] = [];
export const changeTools: Tool[] = [];
export const changeCommands: Command[] = [];
