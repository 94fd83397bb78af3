import type { Geometry } from "geojson";
import { api, call } from "../api/client";
import { awaitJob } from "../jobs/jobs";
import { inProject } from "../workspace/project";

export interface ReadOptions {
  layers?: string[];
  crs?: string | null;
  encoding?: string | null;
  x?: string | null;
  y?: string | null;
}

export interface FieldValue {
  value: string;
  count: number;
  /** The class of the legend that it matches. */
  code: number | null;
  missing: boolean;
}

/** The outcome of the job that looks into a file. */
export interface FilePreview {
  options: ReadOptions;
  question: { option: string; message: string } | null;
  layers: string[];
  columns: string[];
  crs: string | null;
  count: number;
  fields: { name: string; values: FieldValue[]; shown: number[] }[];
  geometries: Geometry[];
  notes: string[];
}

export async function fetchPreview(upload_ids: number[], options: ReadOptions) {
  const body = { upload_ids, ...options };
  const job = await call(
    api.POST("/api/v1/projects/{project_id}/sample-files", { ...inProject(), body }),
  ).then(awaitJob);
  return job.outcome as unknown as FilePreview;
}
