import {
  ChartBarDecreasing,
  ChartScatter,
  ChartSpline,
  Grid3x3,
  List,
  ListChecks,
  Network,
  Scale,
  Table2,
} from "lucide-react";
import { MatrixPanel } from "../assess/MatrixPanel";
import { changePanels } from "../change/rows";
import { LegendPanel } from "../classify/LegendPanel";
import { ComparisonPanel } from "../compare/ComparisonPanel";
import { TablePanel } from "../derived/TablePanel";
import { RankingPanel } from "../features/RankingPanel";
import { guidedPanels } from "../guided/rows";
import { PixelPanel } from "../imagery/PixelPanel";
import { ModelPanel } from "../models/ModelPanel";
import { SampleTable } from "../review/SampleTable";
import { SignaturePanel } from "../review/SignaturePanel";
import { templatesPanels } from "../templates/rows";
import type { Panel } from "./frame";

/** The inspector's panels, on the right: about the inputs, the map, and its assessment. */
export const panelGroups: Panel[][] = [
  [
    { id: "pixel", title: "Pixel", icon: ChartSpline, Body: PixelPanel },
    {
      id: "samples",
      title: "Sample table",
      icon: ListChecks,
      Body: SampleTable,
      wide: true,
      needsEditor: true,
    },
    {
      id: "signatures",
      title: "Class signatures",
      icon: ChartScatter,
      Body: SignaturePanel,
      wide: true,
      needsEditor: true,
    },
    {
      id: "features",
      title: "Feature ranking",
      icon: ChartBarDecreasing,
      Body: RankingPanel,
      needsEditor: true,
    },
    { id: "table", title: "Table", icon: Table2, Body: TablePanel, wide: true },
  ],
  [
    { id: "legend", title: "Legend and areas", icon: List, Body: LegendPanel },
    { id: "model", title: "Model", icon: Network, Body: ModelPanel },
    ...guidedPanels,
    ...templatesPanels,
  ],
  [
    { id: "matrix", title: "Error matrix", icon: Grid3x3, Body: MatrixPanel, wide: true },
    { id: "comparison", title: "Comparison", icon: Scale, Body: ComparisonPanel, wide: true },
    ...changePanels,
  ],
];
