import { Button, FileButton, Group } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import { api, call } from "../api/client";
import { followJob } from "../jobs/jobs";
import { canEdit } from "../team/rights";
import { plural } from "../ui/format";
import { Notes } from "../ui/Notes";
import { Hint, Section } from "../ui/Section";
import { DropZone } from "../uploads/DropZone";
import { uploadFiles } from "../uploads/upload";
import { inProject, projectStore } from "../workspace/project";
import { ExportMenu } from "./ExportMenu";
import { ImportDialog } from "./ImportDialog";
import { type FilePreview, fetchPreview } from "./preview";

const useImport = projectStore<{
  file?: { uploadIds: number[]; first: FilePreview };
  notes?: string[];
}>({});

async function inspect(files: File[]): Promise<void> {
  useImport.setState({}, true);
  const uploadIds = await uploadFiles(files);
  useImport.setState({ file: { uploadIds, first: await fetchPreview(uploadIds, {}) } });
}

async function importLegend(file: File): Promise<void> {
  const [upload_id] = (await uploadFiles([file])) as [number];
  const job = await call(
    api.POST("/api/v1/projects/{project_id}/legend/imports", {
      ...inProject(),
      body: { upload_id },
    }),
  ).then(followJob);
  const entries = plural(Number(job.outcome?.imported), "class", "classes");
  useImport.setState({ notes: [`Imported a legend of ${entries}.`] });
}

export function SampleFiles() {
  const { file, notes } = useImport();
  const reset = useRef<() => void>(null);
  const read = useMutation({ mutationFn: inspect });
  const legend = useMutation({ mutationFn: importLegend, onSettled: () => reset.current?.() });
  if (!canEdit())
    return (
      <Section title="Files">
        <ExportMenu />
      </Section>
    );
  return (
    <Section title="Files">
      <DropZone
        label="Import samples"
        hint="GIS file, KML, GPX, table of points or class raster"
        onFiles={read.mutate}
      />
      {read.isPending && <Hint>Reading the file…</Hint>}
      <Group gap="xs" grow preventGrowOverflow={false}>
        <FileButton
          accept=".csv,.tsv,.txt,.xlsx,.qml"
          resetRef={reset}
          inputProps={{ "aria-label": "Load legend" }}
          onChange={(chosen) => chosen && legend.mutate(chosen)}
        >
          {(props) => (
            <Button {...props} variant="default" loading={legend.isPending}>
              Load legend
            </Button>
          )}
        </FileButton>
        <ExportMenu />
      </Group>
      <Notes notes={notes} />
      {file && (
        <ImportDialog
          {...file}
          onImported={(made) => useImport.setState({ notes: made })}
          onClose={() => useImport.setState({ file: undefined })}
        />
      )}
    </Section>
  );
}
