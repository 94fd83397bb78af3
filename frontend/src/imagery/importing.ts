import { api, call } from "../api/client";
import type { Job } from "../api/types";
import { followJob } from "../jobs/jobs";
import { plural } from "../ui/format";
import { showNotice } from "../ui/notify";
import { inProject, projectStore, useProjectQuery } from "../workspace/project";
import { showScene, zoomToScene } from "./scenes";

type Start = (crs?: string) => Promise<Job>;

/** An import that lacks a coordinate system, which the user may know. */
export const useUnplaced = projectStore<{ start?: Start; reason?: string }>({});

/** The catalogues, server folder and sensor presets that this user can draw on. */
export function useSceneSources() {
  return useProjectQuery(["scene-sources"], {
    queryFn: () => call(api.GET("/api/v1/projects/{project_id}/scene-sources", inProject())),
  }).data;
}

export async function showImported(started: Job): Promise<void> {
  const { scene_ids } = (await followJob(started)).outcome as { scene_ids: number[] };
  if (scene_ids.length > 1) showNotice(`The files made ${plural(scene_ids.length, "scene")}.`);
  showScene(scene_ids[0]);
  zoomToScene();
}

/** Runs an import, and asks for the coordinate system if that is all that it lacks. */
export async function importScenes(start: Start): Promise<void> {
  await start()
    .then(showImported)
    .catch((error: Error) => {
      if (!/\bits CRS\b/.test(error.message)) throw error;
      useUnplaced.setState({ start, reason: error.message });
    });
}

/** Of an unpacked Sentinel-2 product, only the images and two metadata files are needed. */
export function worthUploading(files: File[]): File[] {
  const isSafe = files.some(({ name }) => /^MTD_MSIL/i.test(name));
  return files.filter(({ name }) =>
    isSafe ? /^MTD_(MSIL|TL)|^(T\d\d.*|MSK_CLASSI.*)\.jp2$|\.tiff?$/i.test(name) : name[0] !== ".",
  );
}
