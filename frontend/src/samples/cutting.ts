import type { Geometry } from "geojson";
import { difference, type Geom, intersection } from "polyclip-ts";

function areaOf(geometry: Geometry): Geom | undefined {
  const isArea = geometry.type === "Polygon" || geometry.type === "MultiPolygon";
  return isArea ? (geometry.coordinates as Geom) : undefined;
}

/** What is left of a geometry: the very same object if it is untouched, and null if nothing is. */
export function cutOut(geometry: Geometry, cutter: Geometry): Geometry | null {
  const [area, taken] = [areaOf(geometry), areaOf(cutter)];
  if (!area || !taken || !intersection(area, taken).length) return geometry;
  const [first, ...others] = difference(area, taken);
  if (!first) return null;
  return others.length
    ? { type: "MultiPolygon", coordinates: [first, ...others] }
    : { type: "Polygon", coordinates: first };
}
