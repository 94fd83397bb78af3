/** Ways from a figure to the sample or the table behind it. */
import L from "leaflet";
import { pickedOf } from "../api/pick";
import { useClassifySettings } from "../classify/settings";
import { useClassifiedImage } from "../derived/sources";
import { setLook } from "../map/Layers";
import { useTileJson } from "../map/tiles";
import { currentMap } from "../map/view";
import { select } from "../samples/actions";
import { getSets } from "../samples/sets";
import { sampleQueue, usePicked } from "../samples/store";
import { pickTool, showPanel } from "../workspace/frame";
import { projectStore } from "../workspace/project";

export type Column = "sample" | "class" | "pixels" | "problems";

export const useTableOrder = projectStore<{ by: Column; descending: boolean }>({
  by: "problems",
  descending: true,
});

/** The first zoom that shows every pixel of the classified image. */
export function useNativeZoom(): number {
  return useTileJson(useClassifiedImage()?.layer).data?.native_zoom ?? 14;
}

/** Selects a sample, and shows it with its surroundings. */
export function showSample(id: number, nativeZoom: number): void {
  const key = sampleQueue().keyOf(id);
  const sample = sampleQueue().samples.get(key);
  if (!sample) return;
  pickTool("select");
  select([key]);
  setLook("samples", { visible: true });
  const around = L.geoJSON(sample.geometry).getBounds().pad(1);
  currentMap().fitBounds(around, { maxZoom: nativeZoom + 3, animate: false });
}

export function showDoubts(): void {
  const training = getSets().filter(({ purpose }) => purpose === "training");
  usePicked.setState({ setId: pickedOf(training, useClassifySettings.getState().setId)?.id });
  useTableOrder.setState({ by: "problems", descending: true });
  showPanel("samples");
}
