import { GitFork } from "lucide-react";
import type { Command, MapLayer, Panel, Tool } from "../workspace/frame";
import { LineagePanel } from "./LineagePanel";

export const templatesLayers: MapLayer[] = [];
export const templatesPanels: Panel[] = [
  { id: "lineage", title: "Lineage", icon: GitFork, Body: LineagePanel },
];
export const templatesTools: Tool[] = [];
export const templatesCommands: Command[] = [];
