import { Button, Group, Select } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, call } from "../api/client";
import type { Result } from "../api/types";
import { followJob } from "../jobs/jobs";
import { type FilePreview, fetchPreview, type ReadOptions } from "../sample-files/preview";
import { ReadControls } from "../sample-files/ReadControls";
import { FoldedSection } from "../ui/FoldedSection";
import { FormDialog } from "../ui/FormDialog";
import { Note, Notes } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { DropZone } from "../uploads/DropZone";
import { uploadFiles } from "../uploads/upload";
import { inProject, useProjectQuery } from "../workspace/project";
import { measureZones, useZoneOptions } from "./zones";

export function ZoneTools({ classMap }: { classMap: Result }) {
  const options = useZoneOptions();
  const [picked, setPicked] = useState<number | null>(null);
  const zonesId = (options.find(({ value }) => value === picked) ?? options[0])?.value;
  const measure = useMutation({ mutationFn: (id: number) => measureZones(classMap, id) });
  const read = useMutation({
    mutationFn: async (files: File[]) => {
      const uploadIds = await uploadFiles(files);
      return { uploadIds, first: await fetchPreview(uploadIds, {}) };
    },
  });
  return (
    <FoldedSection title="Areas by zone" inUse={options.length > 0}>
      {zonesId && (
        <Group gap="xs" wrap="nowrap">
          <Select aria-label="Zones" flex={1} data={options} value={zonesId} onChange={setPicked} />
          <Button
            variant="default"
            loading={measure.isPending}
            onClick={() => measure.mutate(zonesId)}
          >
            Measure
          </Button>
        </Group>
      )}
      <DropZone label="Import zones" hint="Polygons with a name field" onFiles={read.mutate} />
      {read.isPending && <Hint>Reading the file…</Hint>}
      {read.data && (
        <ZoneDialog
          {...read.data}
          onClose={read.reset}
          onImported={(id) => {
            setPicked(id);
            measure.mutate(id);
          }}
        />
      )}
    </FoldedSection>
  );
}

interface DialogProps {
  uploadIds: number[];
  first: FilePreview;
  onImported: (zonesId: number) => void;
  onClose: () => void;
}

function ZoneDialog({ uploadIds, first, onImported, onClose }: DialogProps) {
  const [options, setOptions] = useState<ReadOptions>({});
  const { data: preview = first, error } = useProjectQuery(["zone-file", uploadIds, options], {
    queryFn: () => fetchPreview(uploadIds, options),
    enabled: Object.keys(options).length > 0,
    staleTime: Infinity,
  });
  const [picked, setPicked] = useState<string | null>(null);
  const columns = preview.fields.map(({ name }) => name);
  const likely = columns.find((name) => /^(name|nome|nom|nm_)/i.test(name)) ?? columns[0];
  const field = picked && columns.includes(picked) ? picked : likely;

  async function submit() {
    const body = { upload_ids: uploadIds, field, ...preview.options, ...options };
    const job = await call(
      api.POST("/api/v1/projects/{project_id}/zones", { ...inProject(), body }),
    ).then(followJob);
    onImported((job.results[0] as Result).id);
  }

  return (
    <FormDialog title="Import zones" verb="Import" onSubmit={submit} onClose={onClose}>
      {(error ?? preview.question) && (
        <Note tone="warning">{(error ?? preview.question)?.message}</Note>
      )}
      <ReadControls seen={[preview, first]} options={options} onChange={setOptions} />
      <Select label="Name field" data={columns} value={field ?? null} onChange={setPicked} />
      <Hint>Polygons that share a name become one zone.</Hint>
      <Notes notes={preview.notes} />
    </FormDialog>
  );
}
