import { Group, Pill, Select, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, call } from "../api/client";
import { followJob } from "../jobs/jobs";
import { FormDialog } from "../ui/FormDialog";
import { count, plural } from "../ui/format";
import { Notes } from "../ui/Notes";
import { Hint, Section } from "../ui/Section";
import { DropZone } from "../uploads/DropZone";
import { uploadFiles } from "../uploads/upload";
import { inProject, projectStore } from "../workspace/project";
import { setOptions, useActiveSet, useSets } from "./sets";
import { sampleQueue, usePicked } from "./store";

interface SampleFile {
  upload_ids: number[];
  count: number;
  crs: string | null;
  fields: { name: string; distinct: number; values: { value: unknown; count: number }[] }[];
}

interface Imported {
  imported: number;
  notes: string[];
}

const VALUES_SHOWN = 16;

const useImport = projectStore<{ file?: SampleFile; outcome?: Imported }>({});

async function inspect(files: File[]): Promise<void> {
  useImport.setState({}, true);
  const upload_ids = await uploadFiles(files);
  const job = await call(
    api.POST("/api/v1/projects/{project_id}/sample-files", {
      ...inProject(),
      body: { upload_ids },
    }),
  ).then(followJob);
  useImport.setState({ file: { ...(job.outcome as unknown as SampleFile), upload_ids } });
}

export function ImportSamples() {
  const { file, outcome } = useImport();
  const read = useMutation({ mutationFn: inspect });
  return (
    <Section title="Import">
      <DropZone
        label="Import samples"
        hint="GeoPackage, GeoJSON, shapefile"
        onFiles={read.mutate}
      />
      {outcome && (
        <Notes notes={[`Imported ${plural(outcome.imported, "sample")}.`, ...outcome.notes]} />
      )}
      {file && <ImportDialog file={file} />}
    </Section>
  );
}

function ImportDialog({ file }: { file: SampleFile }) {
  const sets = useSets();
  const activeSet = useActiveSet();
  const likeliest =
    file.fields.find(({ name }) => /^class$/i.test(name)) ??
    file.fields.find(({ name }) => /class|label|cover/i.test(name));
  const [field, setField] = useState(likeliest);
  const [crs, setCrs] = useInputState("");

  async function submit() {
    if (!field) throw new Error("Choose the field that holds each sample's class.");
    if (!activeSet) throw new Error("Create a sample set to import into.");
    const body = { upload_ids: file.upload_ids, field: field.name, crs: crs || undefined };
    const job = await call(
      api.POST("/api/v1/projects/{project_id}/sample-sets/{set_id}/imports", {
        ...inProject({ set_id: activeSet.id }),
        body,
      }),
    ).then(followJob);
    await sampleQueue().reload();
    useImport.setState({ outcome: job.outcome as unknown as Imported });
  }

  return (
    <FormDialog
      title={`Import ${plural(file.count, "sample")}`}
      verb="Import"
      size="md"
      onSubmit={submit}
      onClose={() => useImport.setState({ file: undefined })}
    >
      <Select
        label="Class field"
        description="Its values are matched to the legend, and new ones are added."
        placeholder="Choose a field"
        data={file.fields.map(({ name }) => name)}
        value={field?.name ?? null}
        onChange={(name) => setField(file.fields.find((each) => each.name === name))}
      />
      {field && (
        <Group gap={6}>
          {field.values.slice(0, VALUES_SHOWN).map(({ value, count: times }) => (
            <Pill key={String(value)}>
              {String(value)}{" "}
              <Text span inherit c="dimmed">
                {count(times)}
              </Text>
            </Pill>
          ))}
          {field.distinct > VALUES_SHOWN && (
            <Hint>and {count(field.distinct - VALUES_SHOWN)} more</Hint>
          )}
        </Group>
      )}
      <Select
        label="Into the set"
        data={setOptions(sets)}
        value={activeSet?.id ?? null}
        onChange={(id) => usePicked.setState({ setId: id ?? undefined })}
      />
      {!file.crs && (
        <TextInput
          label="Coordinate system"
          description="The file does not say which it uses."
          placeholder="EPSG:4326"
          value={crs}
          onChange={setCrs}
        />
      )}
    </FormDialog>
  );
}
