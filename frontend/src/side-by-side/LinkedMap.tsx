import L from "leaflet";
import { useEffect } from "react";
import { useParam } from "../app/address";
import { PlainMap } from "../map/PlainMap";
import { useMap, useMapState } from "../map/view";
import { usePaintedSamples, useSampleCanvas } from "../samples/painting";
import { type Picture, usePictureTiles, useSides } from "./pictures";
import { Choices } from "./SideBySide";

const OPTIONS = { zoomControl: false, minZoom: 1 };

/** A second map that always shows the same place as the main one. */
export function LinkedMap() {
  const main = useMapState((state) => state.map);
  const linked = useParam("beside") === "linked";
  const { picture } = useSides();
  if (!linked || !main || !picture) return null;
  return (
    <PlainMap label="Linked view" options={OPTIONS}>
      <Content main={main} picture={picture} />
      <div className="map-top">
        <Choices />
      </div>
    </PlainMap>
  );
}

function Content({ main, picture }: { main: L.Map; picture: Picture }) {
  const map = useMap();
  useEffect(() => link(main, map), [main, map]);
  usePictureTiles("tilePane", picture);
  const samplesShown = useSampleCanvas((state) => !!state.canvas);
  return samplesShown && <Samples />;
}

function Samples() {
  usePaintedSamples("overlayPane");
  return null;
}

/** Each map follows the other's view, and shows where the pointer is on the other. */
function link(main: L.Map, second: L.Map): () => void {
  let following = false;
  function lead(leader: L.Map, follower: L.Map) {
    const style = { radius: 5, color: "#fff", weight: 2, fill: false, className: "sketch" };
    const ghost = L.circleMarker([0, 0], { ...style, interactive: false });
    function move() {
      if (following) return;
      following = true;
      follower.setView(leader.getCenter(), leader.getZoom(), { animate: false });
      following = false;
    }
    const handlers = {
      move,
      mousemove: ({ latlng }: L.LeafletMouseEvent) => ghost.setLatLng(latlng).addTo(follower),
      mouseout: () => ghost.remove(),
    };
    move();
    leader.on(handlers);
    return () => {
      leader.off(handlers);
      ghost.remove();
    };
  }
  const stops = [lead(main, second), lead(second, main)];
  return () => {
    for (const stop of stops) stop();
  };
}
