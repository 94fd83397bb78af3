import { HistoryIcon } from "lucide-react";
import type { Panel } from "../workspace/frame";
import { LineagePanel } from "./LineagePanel";

export const templatesPanels: Panel[] = [
  { id: "lineage", title: "Lineage", icon: HistoryIcon, Body: LineagePanel },
];
