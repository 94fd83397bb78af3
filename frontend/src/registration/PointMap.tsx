import L from "leaflet";
import { useEffect, useEffectEvent } from "react";
import { clickAtCrosshair, showCrosshairOnArrows } from "../map/crosshair";
import { PlainMap } from "../map/PlainMap";
import { useTileJson, useTiles } from "../map/tiles";
import { toLatLngBounds, useMap } from "../map/view";
import type { Place } from "./points";

interface Props {
  label: string;
  layer: string | null | undefined;
  places: (Place | undefined)[];
  onMap: (map: L.Map) => void;
  onPick: (place: Place) => void;
  onMove: (index: number, place: Place) => void;
}

/** One image with its numbered control points. A click adds one, and dragging moves it. */
export function PointMap({ label, onMap, ...content }: Props) {
  return (
    <PlainMap label={label} onMap={onMap}>
      <Content {...content} />
    </PlainMap>
  );
}

function Content({ layer, places, onPick, onMove }: Omit<Props, "label" | "onMap">) {
  const map = useMap();
  const tiles = useTileJson(layer).data;
  useTiles("tilePane", tiles);
  const extent = tiles?.bounds.join();
  useEffect(() => {
    if (extent) map.fitBounds(toLatLngBounds(extent.split(",").map(Number)), { animate: false });
  }, [map, extent]);

  const pick = useEffectEvent(({ latlng }: L.LeafletMouseEvent) =>
    onPick([latlng.lng, latlng.lat]),
  );
  const move = useEffectEvent((index: number, { lng, lat }: L.LatLng) => onMove(index, [lng, lat]));
  useEffect(() => {
    map.on("click", pick);
    return () => void map.off("click", pick);
  }, [map]);
  useEffect(() => {
    showCrosshairOnArrows(map);
    map.on("keydown", ({ originalEvent: { key, ctrlKey, metaKey } }) => {
      if (key.toLowerCase() === "c" && !ctrlKey && !metaKey) clickAtCrosshair(map);
    });
  }, [map]);
  useEffect(() => {
    const markers = places.flatMap((place, index) => {
      if (!place) return [];
      const html = `<span>${index + 1}</span>`;
      const icon = L.divIcon({ className: "control-point", iconSize: [17, 17], html });
      const marker = L.marker([place[1], place[0]], { icon, draggable: true, keyboard: false });
      return marker.on("dragend", () => move(index, marker.getLatLng()));
    });
    const group = L.layerGroup(markers).addTo(map);
    return () => void group.remove();
  }, [map, places]);
  return null;
}
