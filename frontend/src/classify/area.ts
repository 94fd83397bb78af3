/** The optional area that a classification is limited to. */
import L from "leaflet";
import { useEffect } from "react";
import { drawShapes } from "../map/draw";
import { useMap } from "../map/view";
import { pickTool } from "../workspace/frame";
import { useClassifySettings } from "./settings";

export function drawArea(map: L.Map): () => void {
  return drawShapes(map, "Polygon", (area) => {
    useClassifySettings.setState({ area });
    pickTool("select");
  });
}

export function AreaLayer({ pane }: { pane: string }) {
  const map = useMap();
  const { area } = useClassifySettings();
  useEffect(() => {
    const style = { color: "#fff", weight: 2, dashArray: "8 6", fill: false, className: "sketch" };
    const layer = L.geoJSON(area, { pane, style, interactive: false }).addTo(map);
    return () => void layer.remove();
  }, [map, pane, area]);
  return null;
}
