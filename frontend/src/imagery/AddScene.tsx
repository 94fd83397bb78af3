import { Button, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { FolderOpen, Search } from "lucide-react";
import { useState } from "react";
import { api, call } from "../api/client";
import { FormDialog } from "../ui/FormDialog";
import { Note } from "../ui/Notes";
import { DropZone, UnfinishedUploads } from "../uploads/DropZone";
import { uploadFiles } from "../uploads/upload";
import { inProject } from "../workspace/project";
import { CatalogueDialog } from "./CatalogueDialog";
import {
  importScenes,
  showImported,
  useSceneSources,
  useUnplaced,
  worthUploading,
} from "./importing";
import { SceneMasks } from "./SceneMasks";
import { ServerFolderDialog } from "./ServerFolderDialog";

async function addScene(files: File[]): Promise<void> {
  const upload_ids = await uploadFiles(worthUploading(files));
  const route = "/api/v1/projects/{project_id}/scenes";
  await importScenes((crs) => call(api.POST(route, { ...inProject(), body: { upload_ids, crs } })));
}

export function AddScene() {
  const add = useMutation({ mutationFn: addScene });
  const sources = useSceneSources();
  const [dialog, setDialog] = useState<"catalogue" | "folder">();
  const close = () => setDialog(undefined);
  const look = { size: "xs", variant: "default", fw: 500, px: 6 };
  return (
    <>
      <SceneMasks />
      <DropZone
        label="Add a scene"
        hint="Drop an image, its band files, or a Landsat or Sentinel-2 product, packed or not"
        onFiles={add.mutate}
      />
      {!!sources?.catalogues.length && (
        <Button {...look} leftSection={<Search size={14} />} onClick={() => setDialog("catalogue")}>
          Search a catalogue
        </Button>
      )}
      {sources?.server_folder && (
        <Button
          {...look}
          leftSection={<FolderOpen size={14} />}
          onClick={() => setDialog("folder")}
        >
          Add from the server
        </Button>
      )}
      <UnfinishedUploads />
      {dialog === "catalogue" && sources && (
        <CatalogueDialog catalogues={sources.catalogues} onClose={close} />
      )}
      {dialog === "folder" && <ServerFolderDialog onClose={close} />}
      <CrsQuestion />
    </>
  );
}

function CrsQuestion() {
  const { start, reason } = useUnplaced();
  const [crs, setCrs] = useInputState("");
  if (!start) return null;
  return (
    <FormDialog
      title="Where is this scene?"
      verb="Add the scene"
      size="md"
      onSubmit={() => start(crs).then(showImported)}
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
  );
}
