import type L from "leaflet";
import { useEffect } from "react";
import { queryClient } from "../api/cache";
import { pixelQuery } from "../imagery/pixels";
import { useTileJson, useTiles } from "../map/tiles";
import { useMap } from "../map/view";
import { showError } from "../ui/notify";
import { useFrame } from "../workspace/frame";
import { spanOf } from "./Histogram";
import { useColourOf } from "./labels";
import { useProcedure } from "./procedures";
import { LEVELS, useRecoloured } from "./recolouring";
import { type InHand, useInHand, useScreen } from "./screen";
import { type ClusterStep, HIGHLIGHT, type ThresholdStep } from "./steps";
import { followedBy, useClusters, useValues, useView } from "./views";

/** The map up to the step in hand. A threshold or clusters are drawn over it by `StepLayer`. */
export function SoFarLayer({ pane }: { pane: string }) {
  const procedure = useProcedure();
  const inHand = useInHand(procedure);
  const drawnOver = inHand && ["threshold", "cluster"].includes(inHand.step.kind);
  const work = inHand && (drawnOver ? inHand.before : followedBy(inHand.before, inHand.step));
  useTiles(pane, useTileJson(useView("map", work ?? procedure).layer).data);
  return null;
}

export function StepLayer({ pane }: { pane: string }) {
  const inHand = useInHand(useProcedure());
  if (inHand?.step.kind === "threshold") return <Mask pane={pane} {...inHand} step={inHand.step} />;
  if (inHand?.step.kind === "cluster" && !inHand.isDraft)
    return <Clusters pane={pane} {...inHand} step={inHand.step} />;
  return null;
}

function Mask({ pane, ...inHand }: InHand<ThresholdStep> & { pane: string }) {
  const { layer, table } = useValues(inHand);
  const [first, last] = table ? spanOf(table) : [0, 1];
  const { low, high } = inHand.step;
  // Before there is a limit, the colour would only hide the imagery.
  const limited = low != null || high != null;
  const palette = Array.from({ length: LEVELS }, (_, level) => {
    const near = first + ((last - first) * level) / (LEVELS - 1);
    const value = table?.whole_numbers ? Math.round(near) : near;
    const passes = value >= (low ?? -Infinity) && value <= (high ?? Infinity);
    return limited && passes ? HIGHLIGHT : undefined;
  });
  useRecoloured(pane, layer, [first, last], palette);
  return null;
}

/** Hues a golden angle apart, so that neighbouring numbers differ. */
function ownColour(position: number): string {
  const part = (turn: number) => 150 + 80 * Math.cos(position * 2.4 + turn * 2.094);
  return `#${[0, 1, 2].map((turn) => Math.round(part(turn)).toString(16)).join("")}`;
}

function Clusters({ pane, ...inHand }: InHand<ClusterStep> & { pane: string }) {
  const map = useMap();
  const { layer, signatures } = useClusters(inHand);
  const { cluster, colourAll } = useScreen();
  const colourOf = useColourOf();
  const colours = signatures?.clusters.map(({ label }, position) => {
    if (position === cluster) return HIGHLIGHT;
    return label ? colourOf(label) : colourAll ? ownColour(position) : undefined;
  });
  useRecoloured(pane, layer, [0, LEVELS - 1], [undefined, ...(colours ?? [])]);

  useEffect(() => {
    function click({ latlng }: L.LeafletMouseEvent) {
      if (!layer || useFrame.getState().tool !== "select") return;
      queryClient.fetchQuery(pixelQuery(layer, latlng)).then(({ values: [number] }) => {
        useScreen.setState({ cluster: number ? number - 1 : undefined });
      }, showError);
    }
    map.on("click", click);
    return () => void map.off("click", click);
  }, [map, layer]);
  return null;
}
