import { useEffect } from "react";
import { getParam } from "../app/address";
import { useTiles } from "../map/tiles";
import { useSceneTiles } from "./display";
import { useScene, zoomToScene } from "./scenes";

export function SceneLayer({ pane }: { pane: string }) {
  useEffect(() => {
    if (!getParam("view")) zoomToScene();
  }, []);
  useTiles(pane, useSceneTiles(useScene()).data);
  return null;
}
