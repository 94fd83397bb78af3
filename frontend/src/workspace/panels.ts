import { ChartBarDecreasing, ChartSpline, Grid3x3, List, Table2 } from "lucide-react";
import { MatrixPanel } from "../assess/MatrixPanel";
import { LegendPanel } from "../classify/LegendPanel";
import { TablePanel } from "../derived/TablePanel";
import { RankingPanel } from "../features/RankingPanel";
import { PixelPanel } from "../imagery/PixelPanel";
import type { Panel } from "./frame";

/** The inspector's panels, on the right. */
export const panels: Panel[] = [
  { id: "legend", title: "Legend and areas", icon: List, Body: LegendPanel },
  { id: "pixel", title: "Pixel", icon: ChartSpline, Body: PixelPanel },
  { id: "features", title: "Feature ranking", icon: ChartBarDecreasing, Body: RankingPanel },
  { id: "matrix", title: "Error matrix", icon: Grid3x3, Body: MatrixPanel, wide: true },
  { id: "table", title: "Table", icon: Table2, Body: TablePanel, wide: true },
];
