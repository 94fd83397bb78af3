import type { Command } from "../workspace/frame";
import { showPreview, showUncertainty } from "./live";
import { stepSuggestion } from "./suggestions";
import { useLive } from "./switches";

const group = "Live preview";

export const previewCommands: Command[] = [
  { keys: ["l"], group, help: "Turn it on or off", run: () => showPreview(!useLive.getState().on) },
  {
    keys: ["u"],
    group,
    help: "Shade where it is unsure",
    run() {
      const { on, uncertainty } = useLive.getState();
      showUncertainty(!(on && uncertainty));
    },
  },
  { keys: ["n"], group, help: "Go to the next place to draw", run: () => stepSuggestion(1) },
  { keys: ["shift+n"], group, help: "Go back one place", run: () => stepSuggestion(-1) },
];
