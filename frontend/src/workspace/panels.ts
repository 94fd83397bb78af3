import { ChartSpline, Grid3x3, List } from "lucide-react";
import { MatrixPanel } from "../assess/MatrixPanel";
import { LegendPanel } from "../classify/LegendPanel";
import { PixelPanel } from "../imagery/PixelPanel";
import type { Panel } from "./frame";

/** The inspector's panels, on the right. */
export const panels: Panel[] = [
  { id: "legend", title: "Legend and areas", icon: List, Body: LegendPanel },
  { id: "pixel", title: "Pixel", icon: ChartSpline, Body: PixelPanel },
  { id: "matrix", title: "Error matrix", icon: Grid3x3, Body: MatrixPanel, wide: true },
];
