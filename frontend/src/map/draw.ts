/** Drawing with Geoman, for any tool that needs a shape from the user. */
import type { Geometry } from "geojson";
import type L from "leaflet";

export type Shape = "Polygon" | "Line" | "Rectangle" | "CircleMarker";

/** The parts of Geoman's polygon tool that its type declarations leave out. */
interface PolygonInProgress {
  _markers?: unknown[];
  _removeLastVertex: () => void;
}

export function geometryOf(layer: L.Layer): Geometry {
  // Eight decimals of a degree are a millimetre.
  return (layer as L.Polygon).toGeoJSON(8).geometry;
}

/** Draws shape after shape until the returned function is called. */
export function drawShapes(
  map: L.Map,
  shape: Shape,
  onShape: (geometry: Geometry) => void,
): () => void {
  const line = { color: "#fff", weight: 2, className: "sketch" };
  const create = ({ layer }: { layer: L.Layer }) => {
    layer.remove();
    onShape(geometryOf(layer));
  };
  map.on("pm:create", create);
  map.doubleClickZoom.disable();
  map.pm.setGlobalOptions({ finishOnEnter: true });
  map.pm.enableDraw(shape, {
    continueDrawing: true,
    tooltips: false,
    snappable: false,
    templineStyle: line,
    hintlineStyle: { ...line, dashArray: [4, 5] },
    pathOptions: { ...line, fillOpacity: 0.15, radius: 5 } as L.PathOptions,
  });
  return () => {
    map.off("pm:create", create);
    map.pm.disableDraw();
    map.doubleClickZoom.enable();
  };
}

function polygonInProgress(map: L.Map): PolygonInProgress | undefined {
  if (map.pm.Draw.getActiveShape() !== "Polygon") return undefined;
  const tool = (map.pm.Draw as unknown as { Polygon: PolygonInProgress }).Polygon;
  return tool._markers?.length ? tool : undefined;
}

/** Takes back the last corner of an unfinished polygon; false if there is none. */
export function undoCorner(map: L.Map): boolean {
  const tool = polygonInProgress(map);
  if (tool?._markers?.length === 1) return cancelShape(map);
  tool?._removeLastVertex();
  return !!tool;
}

/** Drops an unfinished polygon and keeps the tool; false if there is none. */
export function cancelShape(map: L.Map): boolean {
  if (!polygonInProgress(map)) return false;
  map.pm.disableDraw();
  map.pm.enableDraw("Polygon");
  return true;
}
