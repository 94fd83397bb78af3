import type { TileJson } from "../api/types";
import { useResultTiles, useTooFarOut } from "../derived/DerivedLayer";
import { usePreview } from "../derived/run";
import { Swipe } from "../map/Swipe";
import { useTileJson, useTiles } from "../map/tiles";
import { sentence } from "../ui/format";
import { useShownFusion } from "./shown";

/** The image with no detail added, in the fusion's bands and stretch, left of a swipe. */
export function ResampledLayer({ pane }: { pane: string }) {
  const fusion = useShownFusion();
  const fused = useResultTiles(fusion?.result).data;
  const layer = usePreview(fusion?.resampling).result?.layer;
  const style = { bands: fused?.bands.join(), low: fused?.low.join(), high: fused?.high.join() };
  const { data: tiles } = useTileJson(fused && layer, style);
  if (useTooFarOut(fused) || !tiles || !fusion) return null;
  return <Comparison pane={pane} tiles={tiles} method={fusion.method} />;
}

function Comparison({ pane, tiles, method }: { pane: string; tiles: TileJson; method: string }) {
  useTiles(pane, tiles);
  return <Swipe pane={pane} left="Resampled" right={`Fused: ${sentence(method)}`} />;
}
