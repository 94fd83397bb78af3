import type L from "leaflet";
import { drawShapes, type Shape } from "../map/draw";
import { pickTool } from "../workspace/frame";
import { chooseInput, useDraft } from "./draft";
import { DRAWN } from "./sources";

/** A tool that draws one shape as an input of the operation being set up. */
export function drawInput(shape: Shape) {
  return (map: L.Map) =>
    drawShapes(map, shape, (drawn) => {
      const { drawingFor } = useDraft.getState();
      if (drawingFor) {
        useDraft.setState({ drawn });
        chooseInput(drawingFor, [DRAWN]);
      }
      pickTool("select");
    });
}
