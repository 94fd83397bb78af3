/** What the guided screen is showing: which procedure, which step, and its unsaved draft. */
import { getParam, setParams, useParam } from "../app/address";
import { pickTool, showPanel, useFrame } from "../workspace/frame";
import { projectStore } from "../workspace/project";
import { change, getProcedure, type Procedure, useProcedure } from "./procedures";
import type { Inputs, Step, Work } from "./steps";

export const PANEL = "guided";

interface Screen {
  /** The position of the step in hand. */
  place?: number;
  draft?: { step: Step; inputs: Inputs };
  /** The position of the chosen cluster. */
  cluster?: number;
  colourAll: boolean;
  /** The class that polygons paint. */
  pen?: string;
}

export const useScreen = projectStore<Screen>({ colourAll: false });

/** What a digit does, while there are class buttons on the screen. */
export const classKeys: { onDigit?: (digit: number) => void } = {};

export function isGuiding(): boolean {
  return getParam("panel") === PANEL && !!getProcedure();
}

export function useIsGuiding(): boolean {
  return [useParam("panel") === PANEL, useProcedure()].every(Boolean);
}

export function openProcedure(id: number | undefined): void {
  closeStep();
  setParams({ procedure: id });
  showPanel(PANEL);
  useFrame.setState({ stepOpen: false, flicked: false });
}

export function openStep(place: number, draft?: Screen["draft"]): void {
  useScreen.setState({ place, draft, cluster: undefined });
}

export function closeStep(): void {
  useScreen.setState({ place: undefined, draft: undefined, cluster: undefined });
  pickTool("select");
}

/** Saves the step in hand, which may be a new last one. */
export function putStep(step: Step): void {
  const [procedure, { place, draft }] = [getProcedure(), useScreen.getState()];
  if (!procedure || place === undefined) return;
  const inputs = { ...procedure.inputs, ...draft?.inputs };
  change({ inputs, steps: procedure.steps.toSpliced(place, 1, step) });
  useScreen.setState({ draft: undefined });
}

export interface InHand<Kind extends Step = Step> {
  step: Kind;
  /** The steps before it, with every input that it may need. */
  before: Work;
  isDraft: boolean;
}

export function useInHand(procedure: Procedure | undefined): InHand | undefined {
  const { place, draft } = useScreen();
  const step = draft?.step ?? (place === undefined ? undefined : procedure?.steps[place]);
  if (!procedure || !step) return undefined;
  const inputs = draft?.inputs ?? procedure.inputs;
  return { step, before: { inputs, steps: procedure.steps.slice(0, place) }, isDraft: !!draft };
}

export function revise<Kind extends Step>(
  { step, before }: InHand<Kind>,
  changes: Partial<Kind>,
  inputs = before.inputs,
): void {
  useScreen.setState({ draft: { step: { ...step, ...changes }, inputs } });
}
