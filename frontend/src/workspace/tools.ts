import { CircleDot, MousePointer2, Pentagon, Scan, Square } from "lucide-react";
import { drawArea } from "../classify/area";
import { drawInput } from "../derived/drawing";
import { drawSamples } from "../samples/drawing";
import { selectSamples } from "../samples/selecting";
import type { Tool } from "./frame";

/** What the pointer can do on the map. A tool's key becomes a command. */
export const tools: Tool[] = [
  { id: "select", title: "Select", icon: MousePointer2, key: "v", start: selectSamples },
  {
    id: "polygon",
    title: "Polygon",
    icon: Pentagon,
    key: "p",
    needsClass: true,
    hint: "Click each corner, then the first again.",
    start: drawSamples("Polygon"),
  },
  {
    id: "rectangle",
    title: "Rectangle",
    icon: Square,
    key: "r",
    needsClass: true,
    hint: "Click two opposite corners.",
    start: drawSamples("Rectangle"),
  },
  {
    id: "point",
    title: "Point",
    icon: CircleDot,
    key: "o",
    needsClass: true,
    hint: "Click a pixel.",
    start: drawSamples("CircleMarker"),
  },
  {
    id: "area",
    title: "Area to classify",
    icon: Scan,
    hint: "Click each corner of the area, then the first again.",
    start: drawArea,
  },
  {
    id: "input-area",
    title: "Area",
    icon: Scan,
    hint: "Click each corner of the area, then the first again.",
    start: drawInput("Polygon"),
  },
  {
    id: "input-line",
    title: "Line",
    icon: Scan,
    hint: "Click along the line, then the last point again.",
    start: drawInput("Line"),
  },
];
