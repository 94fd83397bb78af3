import { queryClient } from "../api/cache";
import { api, call } from "../api/client";
import { navigate } from "../app/address";
import { followJob } from "../jobs/jobs";
import { download } from "../ui/download";
import { showNotice } from "../ui/notify";
import { uploadFiles } from "../uploads/upload";
import { currentProject, inProject } from "../workspace/project";

/** Archives that were chosen in the project list, by the project that was made for each. */
const waiting = new Map<number, File>();

/** Has the archive written, with its progress in the tray, and then saves it. */
export async function exportProject(): Promise<void> {
  const request = inProject();
  const job = await call(api.POST("/api/v1/projects/{project_id}/archives", request)).then(
    followJob,
  );
  const href = `api/v1/projects/${request.params.path.project_id}/archives/${job.id}`;
  download(href);
}

/** Fills the open project, and opens it afresh. */
export async function importArchive(file: File): Promise<void> {
  const { project } = currentProject();
  const request = inProject();
  const [upload_id] = (await uploadFiles([file])) as [number];
  await call(
    api.POST("/api/v1/projects/{project_id}/archives/imports", { ...request, body: { upload_id } }),
  ).then(followJob);
  await queryClient.resetQueries({ queryKey: ["projects", project.id] });
  showNotice(`${file.name} is imported. You can now invite its members.`);
}

/** The upload and the job need an open project, whose tray shows their progress. */
export async function importAsNewProject(file: File): Promise<void> {
  const body = { name: file.name.replace(/(\.vereda)?\.zip$/i, "").slice(0, 200) || "Imported" };
  const { id } = await call(api.POST("/api/v1/projects", { body }));
  waiting.set(id, file);
  navigate(`/projects/${id}`);
}

export async function importWaitingArchive(): Promise<void> {
  const { id } = currentProject().project;
  const file = waiting.get(id);
  waiting.delete(id);
  if (file) await importArchive(file);
}
