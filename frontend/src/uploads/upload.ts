/** Uploads in pieces, which go on after a dropped connection and resume after a reload. */
import { api, call } from "../api/client";
import { hasStatus, persistently } from "../api/errors";
import type { Upload } from "../api/types";
import { currentProject, inProject, projectStore } from "../workspace/project";

const PIECE_BYTES = 4 * 2 ** 20;

interface Transfer {
  id: number;
  name: string;
  progress: number;
  message: string;
  cancel: () => void;
}

export const useUploads = projectStore<{ transfers: Transfer[] }>({ transfers: [] });

/** Uploads that were begun and not yet handed on, by their file's fingerprint. */
export const useUnfinished = projectStore<{ uploads: Record<string, Upload> }>(
  { uploads: {} },
  "uploads",
);

const fingerprint = (file: File) => `${file.name}/${file.size}/${file.lastModified}`;

export function forgetUploads(keys: string[]): void {
  useUnfinished.setState(({ uploads }) => ({
    uploads: Object.fromEntries(Object.entries(uploads).filter(([key]) => !keys.includes(key))),
  }));
}

function fetchUpload(upload_id: number): Promise<Upload> {
  return call(
    api.GET("/api/v1/projects/{project_id}/uploads/{upload_id}", inProject({ upload_id })),
  );
}

async function resumeOrBegin(file: File): Promise<Upload> {
  const begun = useUnfinished.getState().uploads[fingerprint(file)];
  try {
    if (begun) return await fetchUpload(begun.id);
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
  }
  const body = { filename: file.name, size: file.size };
  const upload = await call(
    api.POST("/api/v1/projects/{project_id}/uploads", { ...inProject(), body }),
  );
  useUnfinished.setState(({ uploads }) => ({
    uploads: { ...uploads, [fingerprint(file)]: upload },
  }));
  return upload;
}

async function sendPiece(
  file: File,
  { id, received }: Upload,
  signal: AbortSignal,
): Promise<Upload> {
  // Read first: a file that has been moved must fail here, not look like a dropped connection.
  const piece = await file.slice(received, received + PIECE_BYTES).arrayBuffer();
  try {
    return await call(
      api.PUT("/api/v1/projects/{project_id}/uploads/{upload_id}", {
        ...inProject({ upload_id: id }, { offset: received }),
        headers: { "Content-Type": "application/octet-stream" },
        body: "",
        bodySerializer: () => piece,
        signal,
      }),
    );
  } catch (error) {
    if (hasStatus(error, 409)) return fetchUpload(id);
    throw error;
  }
}

let transferCount = 0;

/** Uploads files with their progress in the tray, and returns the uploads' ids. */
export async function uploadFiles(files: File[]): Promise<number[]> {
  const cancelling = new AbortController();
  const signal = AbortSignal.any([cancelling.signal, currentProject().signal]);
  const id = ++transferCount;
  const others = () => useUploads.getState().transfers.filter((transfer) => transfer.id !== id);
  const name = files.length > 1 ? `${files.length} files` : (files[0]?.name ?? "");
  const total = files.reduce((sum, file) => sum + file.size, 0);
  const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1);
  const report = (bytes: number) => {
    const message = `Uploading ${megabytes(bytes)} of ${megabytes(total)} MB`;
    const transfer = {
      id,
      name,
      message,
      progress: bytes / (total || 1),
      cancel: () => cancelling.abort(),
    };
    useUploads.setState({ transfers: [...others(), transfer].sort((a, b) => a.id - b.id) });
  };

  const ids: number[] = [];
  let sent = 0;
  try {
    for (const file of files) {
      report(sent);
      let upload = await persistently(() => resumeOrBegin(file), signal);
      while (upload.received < file.size) {
        report(sent + upload.received);
        upload = await persistently(() => sendPiece(file, upload, signal), signal);
      }
      sent += file.size;
      ids.push(upload.id);
    }
    forgetUploads(files.map(fingerprint));
    return ids;
  } finally {
    useUploads.setState({ transfers: others() });
  }
}
