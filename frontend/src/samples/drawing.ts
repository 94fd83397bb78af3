import { drawShapes, type Shape } from "../map/draw";
import type { Tool } from "../workspace/frame";
import { addSample } from "./actions";

export function drawSamples(shape: Shape): Tool["start"] {
  return (map) => drawShapes(map, shape, addSample);
}
