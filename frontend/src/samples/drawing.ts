import L from "leaflet";
import { dragOutlines } from "../map/dragging";
import { drawShapes, geometryOf, type Shape } from "../map/draw";
import { showNotice } from "../ui/notify";
import type { Tool } from "../workspace/frame";
import { addSample } from "./actions";
import { cutOut } from "./cutting";
import { useSampleCanvas } from "./painting";
import type { SampleValue } from "./queue/changes";
import { sampleQueue } from "./store";

/** A hand's tremor below this is not worth a corner. */
const TREMOR_PX = 1.2;

export function drawSamples(shape: Shape): Tool["start"] {
  return (map) => drawShapes(map, shape, addSample);
}

export function drawFreehand(map: L.Map): () => void {
  return dragOutlines(map, {
    outline: (path) => path,
    onDone(path) {
      const points = path.map((place) => map.project(place));
      const corners = L.LineUtil.simplify(points, TREMOR_PX).map((point) => map.unproject(point));
      if (corners.length > 2) addSample(geometryOf(L.polygon(corners)));
    },
  });
}

/** Takes each drawn polygon out of the samples under it, as one step of the history. */
export function cutHoles(map: L.Map): () => void {
  return drawShapes(map, "Polygon", (cutter) => {
    const queue = sampleQueue();
    const near = useSampleCanvas.getState().canvas?.keysNear(L.geoJSON(cutter).getBounds()) ?? [];
    const cuts = near.flatMap((key): [string, SampleValue | null][] => {
      const sample = queue.samples.get(key) as SampleValue;
      const geometry = cutOut(sample.geometry, cutter);
      return geometry === sample.geometry ? [] : [[key, geometry && { ...sample, geometry }]];
    });
    if (cuts.length) queue.edit(cuts);
    else showNotice("Nothing was cut. Draw over a polygon that is on the map.");
  });
}
