/** Moving a sample's corners: by their handles, or one at a time under the crosshair. */

import type { Geometry } from "geojson";
import L from "leaflet";
import { onCrosshairPress, showCrosshair } from "../map/crosshair";
import { geometryOf } from "../map/draw";
import { showNotice } from "../ui/notify";
import { pickTool } from "../workspace/frame";

/** A handle on each of more corners than this would stall the page. */
const MAX_HANDLES = 1500;

export function canReshape(geometry: Geometry): boolean {
  if (geometry.type === "Point") return true;
  const isArea = geometry.type === "Polygon" || geometry.type === "MultiPolygon";
  return isArea && geometry.coordinates.flat(3).length / 2 <= MAX_HANDLES;
}

/** Shows one shape with handles until the returned function is called. */
export function reshape(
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
  const commit = () => onChange(geometryOf(layer));
  layer.on("pm:edit", commit);
  const stopCarrying = carryCorners(map, layer, commit);
  return () => {
    stopCarrying();
    layer.off("pm:edit");
    layer.pm.disable();
    layer.remove();
  };
}

/** Set while a sample has handles. */
let pickUpNextCorner: (() => void) | undefined;

/** Takes the crosshair to the selected sample's next corner, and picks that up. */
export function pickUpCorner(): void {
  if (pickUpNextCorner) {
    pickTool("select");
    pickUpNextCorner();
  } else showNotice("Select one sample to reshape it.");
}

function carryCorners(
  map: L.Map,
  layer: L.Polygon | L.CircleMarker,
  commit: () => void,
): () => void {
  const listening = new AbortController();
  const corners = layer instanceof L.Polygon ? layer.getLatLngs().flat(2) : [layer.getLatLng()];
  let held: { corner: L.LatLng; from: L.LatLng } | undefined;

  function carryTo({ lat, lng }: L.LatLng) {
    if (!held) return;
    Object.assign(held.corner, { lat, lng });
    layer.redraw();
  }

  const isAtCrosshair = (corner: L.LatLng) =>
    map.project(corner).distanceTo(map.project(map.getCenter())) < 2;

  function pickUpNext() {
    if (held) carryTo(held.from);
    const last = held?.corner ?? corners.find(isAtCrosshair);
    const corner = corners[(corners.indexOf(last as L.LatLng) + 1) % corners.length] as L.LatLng;
    held = undefined;
    map.setView(corner.clone(), undefined, { animate: false });
    held = { corner, from: corner.clone() };
    showCrosshair(map);
  }

  function putDown(): boolean {
    const carried = !!held;
    held = undefined;
    if (carried) commit();
    return carried;
  }

  const handlers = {
    move: () => carryTo(map.getCenter()),
    mousedown() {
      if (held) carryTo(held.from);
      held = undefined;
    },
  };
  map.on(handlers);
  pickUpNextCorner = pickUpNext;
  onCrosshairPress(map, putDown, listening.signal);
  return () => {
    map.off(handlers);
    pickUpNextCorner = undefined;
    listening.abort();
  };
}
