import { projectStore } from "../workspace/project";

export const useLive = projectStore({ on: false, uncertainty: false }, "live");
