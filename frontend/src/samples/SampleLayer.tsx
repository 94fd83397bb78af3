import type { Geometry } from "geojson";
import L from "leaflet";
import { useEffect } from "react";
import { geometryOf } from "../map/draw";
import { useMap } from "../map/view";
import { canEdit } from "../team/rights";
import { changeSamples } from "./actions";
import { useClasses } from "./classes";
import { usePaintedSamples, useSampleCanvas } from "./painting";
import { useQueue, useSelection } from "./store";

/** A handle on each of more corners than this would stall the page. */
const MAX_HANDLES = 1500;

function canReshape(geometry: Geometry): boolean {
  if (geometry.type === "Point") return true;
  const isArea = geometry.type === "Polygon" || geometry.type === "MultiPolygon";
  return isArea && geometry.coordinates.flat(3).length / 2 <= MAX_HANDLES;
}

export function SampleLayer({ pane }: { pane: string }) {
  const map = useMap();
  const canvas = usePaintedSamples(pane);
  const classes = useClasses();
  const { keys } = useSelection();
  const [only] = keys.size === 1 ? keys : [];
  const sample = useQueue((queue) => (only ? queue.samples.get(only) : undefined));
  const lifted = sample && canEdit() && canReshape(sample.geometry) ? only : undefined;
  const colour = classes.find(({ id }) => id === sample?.class_id)?.colour;
  // As text, so that the server's echo of a shape does not interrupt the next drag.
  const geometry = lifted && JSON.stringify(sample?.geometry);

  useEffect(() => {
    useSampleCanvas.setState({ canvas });
    return () => useSampleCanvas.setState({ canvas: undefined });
  }, [canvas]);

  useEffect(() => canvas?.setSelection(keys, lifted), [canvas, keys, lifted]);

  useEffect(() => {
    if (!lifted || !geometry) return;
    return reshape(map, JSON.parse(geometry), colour, (changed) =>
      changeSamples([lifted], { geometry: changed }),
    );
  }, [map, lifted, geometry, colour]);

  return null;
}

/** Shows one shape with handles until the returned function is called. */
function reshape(
  map: L.Map,
  geometry: Geometry,
  fillColor: string | undefined,
  onChange: (geometry: Geometry) => void,
): () => void {
  const options = {
    pmIgnore: false,
    color: "#fff",
    weight: 2,
    fillColor,
    fillOpacity: 0.35,
    className: "sketch",
  };
  const layer = L.GeoJSON.geometryToLayer(
    { type: "Feature", geometry, properties: null },
    {
      ...options,
      pointToLayer: (_, place) => L.circleMarker(place, { ...options, radius: 7, fillOpacity: 1 }),
    },
  ) as L.Polygon;
  layer.addTo(map);
  layer.pm.enable({
    snappable: false,
    allowSelfIntersection: true,
    removeLayerBelowMinVertexCount: false,
    preventMarkerRemoval: geometry.type === "Point",
  });
  layer.on("pm:edit", () => onChange(geometryOf(layer)));
  return () => {
    layer.off("pm:edit");
    layer.pm.disable();
    layer.remove();
  };
}
