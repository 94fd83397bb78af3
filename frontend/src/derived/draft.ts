/** The operation that is being set up. There is one at a time. */
import type { Geometry } from "geojson";
import type { Result } from "../api/types";
import type { Values } from "../forms/ParameterForm";
import { projectStore } from "../workspace/project";
import type { Source } from "./recipe";

interface Draft {
  op?: string;
  /** The ids of the sources chosen for each input. */
  inputs: Record<string, string[]>;
  params: Values;
  /** The input that the drawing tools fill. */
  drawingFor?: string;
  drawn?: Geometry;
  preview?: Result;
  /** Inputs that only this operation is offered. */
  offered?: Source[];
}

const NO_DRAFT: Draft = { inputs: {}, params: {} };

export const useDraft = projectStore(NO_DRAFT);

export function closeDraft(): void {
  useDraft.setState(NO_DRAFT, true);
}

export function chooseInput(port: string, ids: string[]): void {
  useDraft.setState(({ inputs }) => ({ inputs: { ...inputs, [port]: ids } }));
}
