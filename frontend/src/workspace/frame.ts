/** What a feature may ask of the frame, and the shapes of what it registers there. */
import type L from "leaflet";
import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import { setParams } from "../app/address";
import { projectStore } from "./project";

export interface Step {
  id: string;
  title: string;
  summary: string;
  icon: LucideIcon;
  Body: ComponentType;
  /** Stays in view under the body: the step's main button. */
  Footer?: ComponentType;
  /** A hook: whether the step has what the next ones need. */
  useDone?: () => boolean;
  /** The inspector panel that opens with the step. */
  panel?: string;
}

export interface Panel {
  id: string;
  title: string;
  icon: LucideIcon;
  Body: ComponentType;
  /** Takes the width that its content needs, up to a limit. */
  wide?: boolean;
  /** It runs jobs, so viewers are not offered it. */
  needsEditor?: boolean;
}

export interface MapLayer {
  id: string;
  title: string;
  /** Draws into the Leaflet pane of this name, whose order and opacity the frame sets. */
  Layer: ComponentType<{ pane: string }>;
  /** A hook: whether there is anything to show. */
  usePresent?: () => boolean;
  /** Shown under the layer's line in the list while it is on. */
  Controls?: ComponentType;
  startsHidden?: boolean;
  /** Until the user changes it. Default: 1. */
  opacity?: number;
  /** Space flicks it off and on. */
  overlay?: boolean;
}

export interface Tool {
  id: string;
  title: string;
  icon: LucideIcon;
  /** Without a key, the tool stays off the toolbar and a step starts it. */
  key?: string;
  hint?: string;
  /** Shown beside the hint while the tool is in use. */
  Options?: ComponentType;
  /** Draws samples of the active class, so it needs one. */
  needsClass?: boolean;
  /** Takes over the pointer; returns the function that gives it back. */
  start: (map: L.Map) => () => void;
}

export interface Command {
  /** Values of `KeyboardEvent.key`, letters in lower case, after "mod+" and "shift+" if held. */
  keys: string[];
  /** How the help writes the keys, when listing them would not do. */
  keysLabel?: string;
  group: string;
  help: string;
  /** While this holds, the command takes its keys over from any other. */
  when?: () => boolean;
  run: (key: string) => void;
}

export const useFrame = projectStore({
  tool: "select",
  stepOpen: true,
  helpOpen: false,
  goingTo: false,
  flicked: false,
});

export function showStep(step: string): void {
  setParams({ step });
  useFrame.setState({ stepOpen: true });
}

export function showPanel(panel: string | undefined): void {
  setParams({ panel });
}

export function askWhere(): void {
  useFrame.setState({ goingTo: true });
}

export function pickTool(tool: string): void {
  useFrame.setState({ tool });
}
