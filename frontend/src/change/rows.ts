import { ArrowRightLeft, ScanSearch } from "lucide-react";
import type { MapLayer, Panel } from "../workspace/frame";
import { ChangePanel } from "./ChangePanel";
import { ErrorPanel } from "./ErrorPanel";
import { LocalAccuracyKey, LocalAccuracyLayer, useLocalAccuracy } from "./LocalAccuracy";

export const changeLayers: MapLayer[] = [
  {
    id: "local-accuracy",
    title: "Local accuracy",
    Layer: LocalAccuracyLayer,
    Controls: LocalAccuracyKey,
    usePresent: () => !!useLocalAccuracy(),
    startsHidden: true,
    overlay: true,
  },
];
export const changePanels: Panel[] = [
  { id: "errors", title: "Where the errors are", icon: ScanSearch, Body: ErrorPanel },
  { id: "change", title: "Change and zones", icon: ArrowRightLeft, Body: ChangePanel, wide: true },
];
