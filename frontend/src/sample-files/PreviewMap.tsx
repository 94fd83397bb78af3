import type { Geometry } from "geojson";
import L from "leaflet";
import { useEffect, useRef, useState } from "react";
import { useSceneTiles } from "../imagery/display";
import { useScene } from "../imagery/scenes";
import { useTiles } from "../map/tiles";
import { MAX_ZOOM, MapContext, toLatLngBounds, useMap } from "../map/view";
import { Note } from "../ui/Notes";

interface Props {
  geometries: Geometry[];
  /** One for each geometry. Those with none are left out, and drawn hollow. */
  colours: (string | undefined)[];
}

/** A file's features over the current scene. */
export function PreviewMap(props: Props) {
  const element = useRef<HTMLDivElement>(null);
  const [map, setMap] = useState<L.Map>();
  useEffect(() => {
    const created = L.map(element.current as HTMLDivElement, {
      center: [0, 0],
      zoom: 1,
      maxZoom: MAX_ZOOM,
      zoomSnap: 0.25,
      zoomAnimation: false,
      attributionControl: false,
    });
    L.control.scale({ imperial: false }).addTo(created);
    setMap(created);
    return () => queueMicrotask(() => created.remove()); // after its layers
  }, []);
  return (
    <>
      <div className="map-frame" style={{ height: 340, flex: "none" }}>
        <div ref={element} className="map" role="application" aria-label="The file's features" />
      </div>
      {map && (
        <MapContext value={map}>
          <Content {...props} />
        </MapContext>
      )}
    </>
  );
}

function Content({ geometries, colours }: Props) {
  const map = useMap();
  const scene = useScene();
  const [extent, setExtent] = useState<L.LatLngBounds>();
  useTiles("tilePane", useSceneTiles(scene).data);
  useEffect(() => {
    const bounds = L.featureGroup(geometries.map((each) => L.geoJSON(each))).getBounds();
    setExtent(bounds.isValid() ? bounds : undefined);
    if (bounds.isValid()) map.fitBounds(bounds, { padding: [16, 16], maxZoom: 17, animate: false });
  }, [map, geometries]);
  useEffect(() => {
    const shapes = geometries.map((geometry, index) => {
      const fillColor = colours[index];
      const style = { color: "#fff", weight: 1, fillColor, fillOpacity: fillColor ? 0.85 : 0 };
      const pointToLayer = (_: unknown, at: L.LatLng) => L.circleMarker(at, { radius: 4 });
      return L.geoJSON(geometry, { style, pointToLayer });
    });
    const group = L.layerGroup(shapes).addTo(map);
    return () => void group.remove();
  }, [map, geometries, colours]);
  if (!scene || !extent || extent.intersects(toLatLngBounds(scene.bounds))) return null;
  const { lat, lng } = extent.getCenter();
  return (
    <Note tone="warning">
      These features lie off {scene.name}, around latitude {lat.toFixed(2)} and longitude{" "}
      {lng.toFixed(2)}. Check the coordinate system and the order of the columns.
    </Note>
  );
}
