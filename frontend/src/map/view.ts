import "leaflet/dist/leaflet.css";
import L from "leaflet";
import { createContext, use } from "react";
import { projectStore } from "../workspace/project";

export const MAX_ZOOM = 24;

/** The workspace's main map, and the last place clicked on it with the Select tool. */
export const useMapState = projectStore<{ map?: L.Map; clicked?: L.LatLng }>({});

export const MapContext = createContext<L.Map | undefined>(undefined);

/** The map that this component is a layer or a control of. */
export function useMap(): L.Map {
  return use(MapContext) as L.Map;
}

/** The main map, for commands and buttons, which cannot be reached before it exists. */
export function currentMap(): L.Map {
  return useMapState.getState().map as L.Map;
}

export function toLatLngBounds([
  west = 0,
  south = 0,
  east = 0,
  north = 0,
]: readonly number[]): L.LatLngBounds {
  return L.latLngBounds([south, west], [north, east]);
}

export function zoomTo(bounds: readonly number[]): void {
  currentMap().fitBounds(toLatLngBounds(bounds), { padding: [16, 16], animate: false });
}

export function formatLatLng({ lat, lng }: L.LatLng): string {
  return `${Math.abs(lat).toFixed(5)}° ${lat < 0 ? "S" : "N"}, ${Math.abs(lng).toFixed(5)}° ${lng < 0 ? "W" : "E"}`;
}
