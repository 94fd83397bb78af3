import { Group, Loader, NativeSelect, Select, SimpleGrid, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { inlineError } from "../api/cache";
import { api, call } from "../api/client";
import { followJob } from "../jobs/jobs";
import { useClasses } from "../samples/classes";
import { setOptions, useActiveSet, useSets } from "../samples/sets";
import { sampleQueue, usePicked } from "../samples/store";
import { FormDialog } from "../ui/FormDialog";
import { count, plural } from "../ui/format";
import { ErrorNote, Note, Notes } from "../ui/Notes";
import { Swatch } from "../ui/Swatch";
import { inProject } from "../workspace/project";
import { PreviewMap } from "./PreviewMap";
import { type FieldValue, type FilePreview, fetchPreview, type ReadOptions } from "./preview";
import { ReadControls } from "./ReadControls";

const NEW = "new";
const LEAVE_OUT = "out";

interface Props {
  uploadIds: number[];
  first: FilePreview;
  onImported: (notes: string[]) => void;
  onClose: () => void;
}

export function ImportDialog({ uploadIds, first, onImported, onClose }: Props) {
  const [sets, activeSet, classes] = [useSets(), useActiveSet(), useClasses()];
  const [options, setReadOptions] = useState<ReadOptions>({});
  const [seen, setSeen] = useState([first]);
  const [fieldName, setFieldName] = useState<string | null>(null);
  const [choices, setChoices] = useState(new Map<string, string>());
  const reread = useMutation({
    mutationFn: (next: ReadOptions) => fetchPreview(uploadIds, next),
    meta: inlineError,
  });
  const file = seen[0] ?? first;
  const field = file.fields.find(({ name }) => name === fieldName) ?? file.fields[0];
  const values = field?.values ?? [];

  function read(next: ReadOptions) {
    if (JSON.stringify(next) === JSON.stringify(options)) return;
    setReadOptions(next);
    reread.mutate(next, { onSuccess: (newest) => setSeen((older) => [newest, ...older]) });
  }

  const choiceFor = ({ value, code, missing }: FieldValue) =>
    choices.get(value) ?? (missing ? LEAVE_OUT : String(code ?? NEW));
  const colours = values.map((value, place) => {
    if (choiceFor(value) === LEAVE_OUT) return undefined;
    const matched = classes.find(({ code }) => String(code) === choiceFor(value));
    return matched?.colour ?? `hsl(${(place * 137.5 + 30) % 360} 65% 55%)`;
  });

  async function submit() {
    if (reread.isPending) throw new Error("The file is being read again. Check the map first.");
    if (file.question) throw new Error("Answer the question beside the map first.");
    if (!field) throw new Error("This file has no field that could hold each sample's class.");
    if (!activeSet) throw new Error("Create a sample set to import into.");
    const mapping = values.flatMap((each) => {
      const choice = choiceFor(each);
      if (choice === NEW) return each.missing ? [[each.value, each.value]] : [];
      return [[each.value, choice === LEAVE_OUT ? null : Number(choice)]];
    });
    const job = await call(
      api.POST("/api/v1/projects/{project_id}/sample-sets/{set_id}/imports", {
        ...inProject({ set_id: activeSet.id }),
        body: {
          upload_ids: uploadIds,
          ...options,
          field: field.name,
          mapping: Object.fromEntries(mapping),
        },
      }),
    ).then(followJob);
    await sampleQueue().reload();
    const { imported, notes } = job.outcome as { imported: number; notes: string[] };
    onImported([`Imported ${plural(imported, "sample")}.`, ...notes]);
  }

  return (
    <FormDialog
      title={file.count ? `Import ${plural(file.count, "sample")}` : "Import samples"}
      verb="Import"
      size="900px"
      onSubmit={submit}
      onClose={onClose}
      aside={reread.isPending && <Loader size="xs" role="status" aria-label="Reading the file" />}
    >
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <Stack gap="xs">
          <PreviewMap
            geometries={file.geometries}
            colours={file.geometries.map((_, index) => colours[field?.shown[index] ?? -1])}
          />
          <Notes notes={file.notes} />
        </Stack>
        <Stack gap="xs">
          {file.question && <Note tone="warning">{file.question.message}</Note>}
          <ReadControls seen={seen} options={options} onChange={read} />
          <ErrorNote error={reread.error} />
          <Group grow>
            <Select
              label="Class field"
              data={file.fields.map(({ name }) => name)}
              value={field?.name ?? null}
              onChange={(name) => {
                setFieldName(name);
                setChoices(new Map());
              }}
            />
            <Select
              label="Into the set"
              data={setOptions(sets)}
              value={activeSet?.id ?? null}
              onChange={(id) => usePicked.setState({ setId: id ?? undefined })}
            />
          </Group>
          <Stack gap={4} mah={260} style={{ overflowY: "auto" }}>
            {values.map((each, place) => (
              <Group key={each.value} gap="xs" wrap="nowrap">
                <Swatch colour={colours[place] ?? "transparent"} />
                <Text size="sm" truncate flex={1}>
                  {each.value}
                </Text>
                <Text size="xs" c="dimmed">
                  {count(each.count)}
                </Text>
                <NativeSelect
                  size="xs"
                  w={170}
                  aria-label={`Class for ${each.value}`}
                  data={[
                    ...(each.code === null ? [{ value: NEW, label: "Add as a new class" }] : []),
                    ...classes.map(({ code, name }) => ({ value: String(code), label: name })),
                    { value: LEAVE_OUT, label: "Leave out" },
                  ]}
                  value={choiceFor(each)}
                  onChange={({ target }) =>
                    setChoices(new Map(choices).set(each.value, target.value))
                  }
                />
              </Group>
            ))}
          </Stack>
        </Stack>
      </SimpleGrid>
    </FormDialog>
  );
}
