import { Puzzle } from "lucide-react";
import { type Command, type MapLayer, pickTool, type Tool } from "../workspace/frame";
import { OutlineLayer } from "./OutlineLayer";
import { pickSegments } from "./picking";
import { useOutlinedLayer, useTrial } from "./segments";

export const objectsLayers: MapLayer[] = [
  {
    id: "segments",
    title: "Segments",
    Layer: OutlineLayer,
    usePresent: () => [useOutlinedLayer(), useTrial().open].some(Boolean),
    overlay: true,
  },
];
export const objectsTools: Tool[] = [
  {
    id: "segment",
    title: "Pick segments",
    icon: Puzzle,
    needsClass: true,
    hint: "Click a segment to make it a sample. The number keys change the class.",
    start: pickSegments,
  },
];
export const objectsCommands: Command[] = [
  { keys: ["j"], group: "Tools", help: "Pick segments", run: () => pickTool("segment") },
];
