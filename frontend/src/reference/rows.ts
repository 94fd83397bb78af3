import type { MapLayer } from "../workspace/frame";
import { CellLayer, useCell } from "./cell";

export const referenceLayers: MapLayer[] = [
  { id: "cell", title: "Points of the cell", Layer: CellLayer, usePresent: () => !!useCell() },
];
