import { TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { api, call } from "../api/client";
import { followJob } from "../jobs/jobs";
import { FormDialog } from "../ui/FormDialog";
import { Note } from "../ui/Notes";
import { DropZone, UnfinishedUploads } from "../uploads/DropZone";
import { uploadFiles } from "../uploads/upload";
import { inProject, projectStore } from "../workspace/project";
import { showScene, zoomToScene } from "./scenes";

/** Files that arrived but lack a coordinate system, which the user may know. */
const useUnplaced = projectStore<{ upload_ids?: number[]; reason?: string }>({});

async function importScene(upload_ids: number[], crs?: string): Promise<void> {
  const job = await call(
    api.POST("/api/v1/projects/{project_id}/scenes", { ...inProject(), body: { upload_ids, crs } }),
  ).then(followJob);
  showScene((job.outcome as { scene_ids: number[] }).scene_ids[0]);
  zoomToScene();
}

async function addScene(files: File[]): Promise<void> {
  const upload_ids = await uploadFiles(
    files.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true })),
  );
  await importScene(upload_ids).catch((error: Error) => {
    if (!/coordinate (reference )?system|\bCRS\b/i.test(error.message)) throw error;
    useUnplaced.setState({ upload_ids, reason: error.message });
  });
}

export function AddScene() {
  const { upload_ids, reason } = useUnplaced();
  const [crs, setCrs] = useInputState("");
  const add = useMutation({ mutationFn: addScene });
  return (
    <>
      <DropZone
        label="Add a scene"
        hint="Drop a GeoTIFF, or one file for each band"
        onFiles={add.mutate}
      />
      <UnfinishedUploads />
      {upload_ids && (
        <FormDialog
          title="Where is this scene?"
          verb="Add the scene"
          size="md"
          onSubmit={() => importScene(upload_ids, crs)}
          onClose={() => useUnplaced.setState({}, true)}
        >
          <Note tone="warning">{reason}</Note>
          <TextInput
            label="Coordinate system"
            placeholder="EPSG:32622"
            required
            data-autofocus
            value={crs}
            onChange={setCrs}
          />
        </FormDialog>
      )}
    </>
  );
}
