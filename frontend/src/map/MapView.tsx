import "@geoman-io/leaflet-geoman-free";
import "@geoman-io/leaflet-geoman-free/dist/leaflet-geoman.css";
import "./map.css";
import L from "leaflet";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { getParam, setParams } from "../app/address";
import { showCrosshairOnArrows } from "./crosshair";
import { formatLatLng, MAX_ZOOM, MapContext, useMap, useMapState } from "./view";

// Geoman touches only the layers that ask for it with `pmIgnore: false`.
L.PM.setOptIn(true);

function describeView(map: L.Map): string {
  const { lat, lng } = map.getCenter();
  return `${lat.toFixed(6)},${lng.toFixed(6)},${map.getZoom()}`;
}

function showView(map: L.Map, view: string | undefined): void {
  const [lat = NaN, lng = NaN, zoom = NaN] = view?.split(",").map(Number) ?? [];
  if (Number.isFinite(lat + lng + zoom)) map.setView([lat, lng], zoom, { animate: false });
}

// Markers are handles for the pointer, so as Tab stops they would do nothing.
L.Marker.mergeOptions({ keyboard: false });

export function MapView({ children }: { children: ReactNode }) {
  const element = useRef<HTMLDivElement>(null);
  const map = useMapState((state) => state.map);

  useEffect(() => {
    const container = element.current as HTMLDivElement;
    const created = L.map(container, {
      center: [10, 0],
      zoom: 2,
      minZoom: 1,
      maxZoom: MAX_ZOOM,
      zoomSnap: 0.25,
      fadeAnimation: false,
      zoomControl: false,
      boxZoom: false,
      keyboardPanDelta: 40,
      trackResize: false,
      pmIgnore: false,
    });
    created.attributionControl.setPrefix(false);
    L.control.scale({ imperial: false }).addTo(created);
    showCrosshairOnArrows(created);
    showView(created, getParam("view"));
    created.on("moveend", () => setParams({ view: describeView(created) }));
    const resizing = new ResizeObserver(() => created.invalidateSize({ animate: false }));
    resizing.observe(container);
    useMapState.setState({ map: created });
    return () => {
      resizing.disconnect();
      created.off("moveend");
      // After the layers and tools, which React removes next.
      queueMicrotask(() => created.remove());
    };
  }, []);

  return (
    <div className="map-frame">
      <div ref={element} className="map" role="application" aria-label="Map" />
      {map && (
        <MapContext value={map}>
          <FollowAddress />
          <Coordinates />
          {children}
        </MapContext>
      )}
    </div>
  );
}

/** Moves the map when the user edits or pastes the address. */
function FollowAddress() {
  const map = useMap();
  useEffect(() => {
    const follow = () => showView(map, getParam("view"));
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, [map]);
  return null;
}

function Coordinates() {
  const map = useMap();
  const [place, setPlace] = useState<L.LatLng>();
  useEffect(() => {
    const move = (event: L.LeafletMouseEvent) => setPlace(event.latlng.wrap());
    map.on("mousemove", move);
    return () => void map.off("mousemove", move);
  }, [map]);
  return place && <div className="coordinates numeric">{formatLatLng(place)}</div>;
}
