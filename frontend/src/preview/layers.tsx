import L from "leaflet";
import { useEffect } from "react";
import { useTileJson, useTiles } from "../map/tiles";
import { useMap } from "../map/view";
import { sampleQueue, useQueue } from "../samples/store";
import { useReview } from "./following";
import { useLiveMap, useLiveRequest, useSampleCheck } from "./live";

const CONFIDENCE = { low: "0.45", high: "0.95" };
const MAX_MARKS = 200;

export function PreviewLayer({ pane }: { pane: string }) {
  useTiles(pane, useTileJson(useLiveMap().data?.layer).data);
  return null;
}

/** The tiles hold confidence in grey. A filter turns that into magenta that fades as it rises. */
export function UncertaintyLayer({ pane }: { pane: string }) {
  const request = useLiveRequest();
  const layer = useReview(request && { ...request, op: "confidence" }).result?.layer;
  const { data } = useTileJson(layer, CONFIDENCE);
  useTiles(pane, data);
  return (
    <svg width={0} height={0} aria-hidden style={{ position: "absolute" }}>
      <filter id="uncertainty" colorInterpolationFilters="sRGB" x={0} y={0} width={1} height={1}>
        <feColorMatrix values="0 0 0 0 1  0 0 0 0 0  0 0 0 0 0.8  -1 0 0 1 0" />
      </filter>
    </svg>
  );
}

/** Outlines the samples that the model contradicts. Clicks pass through to the tools. */
export function DoubtLayer({ pane }: { pane: string }) {
  const doubts = useSampleCheck(useLiveRequest()).table?.doubts ?? [];
  return doubts
    .slice(0, MAX_MARKS)
    .map(({ sample_id, verdict }) => (
      <DoubtMark key={sample_id} id={sample_id} verdict={verdict} pane={pane} />
    ));
}

function DoubtMark({ id, verdict, pane }: { id: number; verdict: string; pane: string }) {
  const map = useMap();
  const geometry = useQueue((queue) => queue.samples.get(sampleQueue().keyOf(id))?.geometry);
  useEffect(() => {
    if (!geometry) return;
    const options = { pane, interactive: false, keyboard: false };
    const style = { ...options, fill: false, weight: 2.5, className: `doubt-outline ${verdict}` };
    const outline = L.geoJSON(geometry, {
      ...options,
      style,
      pointToLayer: (_, place) => L.circleMarker(place, { ...style, radius: 9 }),
    });
    const icon = L.divIcon({
      className: `doubt-mark ${verdict}`,
      html: verdict === "mislabelled" ? "!" : "?",
      iconSize: [16, 16],
      iconAnchor: [2, 14],
    });
    const badge = L.marker(outline.getBounds().getNorthEast(), { ...options, icon });
    const mark = L.layerGroup([outline, badge]).addTo(map);
    return () => void mark.remove();
  }, [map, pane, geometry, verdict]);
  return null;
}
