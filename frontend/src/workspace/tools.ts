import {
  CircleDot,
  Lasso,
  MousePointer2,
  Pentagon,
  Scan,
  Scissors,
  Square,
  SquareDashedMousePointer,
  WandSparkles,
} from "lucide-react";
import { drawArea } from "../classify/area";
import { drawInput } from "../derived/drawing";
import { guidedTools } from "../guided/rows";
import { objectsTools } from "../objects/rows";
import { cutHoles, drawFreehand, drawSamples } from "../samples/drawing";
import { GrowOptions, growSamples } from "../samples/growing";
import { selectSamples } from "../samples/selecting";
import type { Tool } from "./frame";

/** What the pointer can do on the map. A tool's key becomes a command. */
export const tools: Tool[] = [
  { id: "select", title: "Select", icon: MousePointer2, key: "v", start: selectSamples("pans") },
  {
    id: "box",
    title: "Select by box",
    icon: SquareDashedMousePointer,
    key: "b",
    hint: "Drag a box around samples. Shift adds to the selection.",
    start: selectSamples("boxes"),
  },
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
    id: "freehand",
    title: "Freehand",
    icon: Lasso,
    key: "f",
    needsClass: true,
    hint: "Drag around a patch. The middle button pans.",
    start: drawFreehand,
  },
  {
    id: "grow",
    title: "Grow from a pixel",
    icon: WandSparkles,
    key: "w",
    needsClass: true,
    hint: "Click a pixel.",
    Options: GrowOptions,
    start: growSamples,
  },
  {
    id: "cut",
    title: "Cut a hole",
    icon: Scissors,
    key: "x",
    hint: "Click each corner of the part to cut out, then the first again.",
    start: cutHoles,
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
  ...objectsTools,
  ...guidedTools,
];
