import { useTileJson, useTiles } from "../map/tiles";
import { useClassMap } from "./results";

export function ClassMapLayer({ pane }: { pane: string }) {
  useTiles(pane, useTileJson(useClassMap()?.layer).data);
  return null;
}
