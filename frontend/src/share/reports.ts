import { api, call } from "../api/client";
import type { Result, Schemas } from "../api/types";
import { followJob } from "../jobs/jobs";
import { download } from "../ui/download";
import { inProject } from "../workspace/project";

export type ReportFormat = NonNullable<Schemas["ReportChoice"]["format"]>;

/** Has the file written, with its progress in the tray, and then saves it. */
export async function saveReport(classMap: Result, format: ReportFormat): Promise<void> {
  const request = { ...inProject({ result_id: classMap.id }), body: { format } };
  const job = await call(
    api.POST("/api/v1/projects/{project_id}/results/{result_id}/reports", request),
  ).then(followJob);
  const href = `api/v1/projects/${request.params.path.project_id}/reports/${job.id}`;
  download(href);
}
