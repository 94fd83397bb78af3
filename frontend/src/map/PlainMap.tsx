import L from "leaflet";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { MAX_ZOOM, MapContext } from "./view";

interface Props {
  label: string;
  /** Must not change, or the map is made anew; nor must `onMap`. */
  options?: L.MapOptions;
  onMap?: (map: L.Map) => void;
  children: ReactNode;
}

/** A map other than the main one. Its children are its layers and controls. */
export function PlainMap({ label, options, onMap, children }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const [map, setMap] = useState<L.Map>();
  useEffect(() => {
    const container = element.current as HTMLDivElement;
    const created = L.map(container, {
      center: [0, 0],
      zoom: 2,
      maxZoom: MAX_ZOOM,
      zoomSnap: 0.25,
      fadeAnimation: false,
      zoomAnimation: false,
      doubleClickZoom: false,
      attributionControl: false,
      trackResize: false,
      ...options,
    });
    const resizing = new ResizeObserver(() => created.invalidateSize({ animate: false }));
    resizing.observe(container);
    setMap(created);
    onMap?.(created);
    return () => {
      resizing.disconnect();
      queueMicrotask(() => created.remove()); // after its layers, which React removes next
    };
  }, [onMap, options]);
  return (
    <div className="map-frame">
      <div ref={element} className="map" role="application" aria-label={label} />
      {map && <MapContext value={map}>{children}</MapContext>}
    </div>
  );
}
