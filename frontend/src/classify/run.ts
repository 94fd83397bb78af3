import { api, call } from "../api/client";
import type { Classification, Job } from "../api/types";
import { getParam, setParams } from "../app/address";
import { assess } from "../assess/accuracy";
import { useFeatureChoice } from "../features/chosen";
import { followJob } from "../jobs/jobs";
import { setLook } from "../map/Layers";
import { useLive } from "../preview/switches";
import { useTrainedClassCount, useTrainingSet } from "../samples/sets";
import { sampleQueue } from "../samples/store";
import { pickTool, showPanel, useFrame } from "../workspace/frame";
import { currentProject, inProject } from "../workspace/project";
import { useClassifier, useClassifySettings } from "./settings";

/** What the steps so far ask for, or why that cannot run yet. */
export function useClassification():
  | { request: Classification; obstacle?: never }
  | { request?: never; obstacle: string } {
  const { choice, obstacle } = useFeatureChoice();
  const method = useClassifier()?.name;
  const { params, area } = useClassifySettings();
  const set = useTrainingSet();
  const trainedClasses = useTrainedClassCount();

  if (!choice) return { obstacle };
  if (trainedClasses < 2)
    return { obstacle: "Draw training samples of at least two classes first." };
  if (!method) return { obstacle: "The list of methods has not arrived yet." };
  return {
    request: {
      ...choice,
      method,
      params: params[method],
      area: area as Classification["area"],
      sample_set_id: set?.id,
    },
  };
}

export async function classify(body: Classification): Promise<void> {
  const { signal } = currentProject();
  pickTool("select");
  await sampleQueue().flush();
  const job = await call(
    api.POST("/api/v1/projects/{project_id}/classifications", { ...inProject(), body, signal }),
  );
  const done = await followJob(job);
  // The Features step's panels have done their work, and give way to the legend.
  if (["features", "table"].includes(getParam("panel") ?? "")) showPanel(undefined);
  showNewMap(done);
}

/** Shows the class map that a job has made, if any, and has it assessed. */
export function showNewMap(job: Job): void {
  const classMap = job.results.find(({ kind, live }) => kind === "map" && !live);
  if (!classMap) return;
  setParams({ map: classMap.id });
  useLive.setState({ on: false });
  setLook("map", { visible: true });
  useFrame.setState({ flicked: false });
  if (!getParam("panel")) showPanel("legend");
  void assess(classMap.id, { unasked: true });
}
