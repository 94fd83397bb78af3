import { Checkbox, NumberInput, Stack, TagsInput, Textarea, TextInput } from "@mantine/core";
import { useState } from "react";
import { all, api, call } from "../api/client";
import { setParams } from "../app/address";
import { useClassMap, useClassMaps } from "../classify/results";
import { followJob } from "../jobs/jobs";
import { FormDialog } from "../ui/FormDialog";
import { plural } from "../ui/format";
import { showNotice } from "../ui/notify";
import { Hint } from "../ui/Section";
import { DropZone } from "../uploads/DropZone";
import { uploadFiles } from "../uploads/upload";
import { inProject, useProjectQuery } from "../workspace/project";
import { ofSample, type ReferenceSample, refreshSamples, SAMPLE } from "./samples";

export interface DialogProps {
  sample: ReferenceSample;
  onClose: () => void;
}

export function EditDialog({ sample, onClose }: DialogProps) {
  const { name, instructions } = sample;
  const [body, setBody] = useState({ name, instructions, add_classes: [] as string[] });
  const save = () => call(api.PATCH(SAMPLE, { ...ofSample(sample), body })).then(refreshSamples);
  return (
    <FormDialog title="Edit the sample" size="md" onSubmit={save} onClose={onClose}>
      <TextInput
        label="Name"
        value={body.name}
        onChange={(event) => setBody({ ...body, name: event.target.value })}
      />
      <Textarea
        label="Instructions"
        description="For everyone who labels: the date that counts, and what to do with a mixed pixel."
        rows={4}
        value={body.instructions}
        onChange={(event) => setBody({ ...body, instructions: event.target.value })}
      />
      <TagsInput
        label="Add classes"
        description="For cover that the map has no class for."
        splitChars={[]}
        value={body.add_classes}
        onChange={(add_classes) => setBody({ ...body, add_classes })}
      />
    </FormDialog>
  );
}

export function ShareDialog({ sample, onClose }: DialogProps) {
  const members = useProjectQuery(["members", "labelling"], {
    queryFn: () =>
      all((page) => api.GET("/api/v1/projects/{project_id}/members", inProject({}, page))),
    staleTime: 0,
  }).data?.filter(({ role }) => role !== "viewer");
  const [chosen, setChosen] = useState(sample.progress?.workloads.map((one) => one.user_id) ?? []);
  const [twice, setTwice] = useState<number | string>(10);
  const user_ids = chosen.filter((id) => members?.some(({ user_id }) => user_id === id));
  const body = { user_ids, twice: user_ids.length > 1 ? Number(twice) / 100 : 0 };
  const save = () =>
    call(api.PUT(`${SAMPLE}/assignments`, { ...ofSample(sample), body })).then(refreshSamples);
  return (
    <FormDialog title="Share the points out" verb="Share out" onSubmit={save} onClose={onClose}>
      <Checkbox.Group
        label="Among"
        value={user_ids.map(String)}
        onChange={(ids) => setChosen(ids.map(Number))}
      >
        <Stack gap={8} mt={6}>
          {members?.map(({ user_id, name, role }) => (
            <Checkbox key={user_id} value={String(user_id)} label={`${name} (${role})`} />
          ))}
        </Stack>
      </Checkbox.Group>
      <NumberInput
        label="Labelled by two people"
        description="Shows how far the labels can be trusted."
        suffix="%"
        min={0}
        max={100}
        step={5}
        disabled={user_ids.length < 2}
        value={twice}
        onChange={setTwice}
      />
      <Hint>
        Labels that exist are kept, and the other points are dealt evenly. With nobody chosen, every
        point is open to everyone.
      </Hint>
    </FormDialog>
  );
}

export function ImportDialog({ sample, onClose }: DialogProps) {
  const [files, setFiles] = useState<File[]>([]);
  const [field, setField] = useState("class");
  async function read() {
    if (!files.length) throw new Error("Choose the file first.");
    const body = { upload_ids: await uploadFiles(files), field };
    const started = await call(api.POST(`${SAMPLE}/imports`, { ...ofSample(sample), body }));
    const { imported, notes } = (await followJob(started)).outcome as {
      imported: number;
      notes: string[];
    };
    await refreshSamples();
    showNotice([`Imported ${plural(imported, "label")}.`, ...notes].join(" "));
  }
  return (
    <FormDialog title="Import labels" verb="Import" onSubmit={read} onClose={onClose}>
      <DropZone
        label="Choose the labelled points"
        hint={
          files.map(({ name }) => name).join(", ") || "The exported file, with classes filled in"
        }
        onFiles={setFiles}
      />
      <TextInput
        label="Class field"
        description="Class names or codes, or “unsure”."
        value={field}
        onChange={(event) => setField(event.target.value)}
      />
    </FormDialog>
  );
}

export function CompareDialog({ sample, onClose }: DialogProps) {
  const [maps, shown] = [useClassMaps(), useClassMap()];
  const others = maps.filter((map) => map.id !== shown?.id);
  const [chosen, setChosen] = useState(others.slice(0, 1).map(({ id }) => String(id)));
  async function compare() {
    if (!shown || !chosen.length) throw new Error("Choose at least one other map.");
    const body = { map_ids: [shown.id, ...chosen.map(Number)] };
    await call(api.POST(`${SAMPLE}/differences`, { ...ofSample(sample), body })).then(followJob);
    setParams({ panel: "matrix" });
  }
  return (
    <FormDialog title="Do the maps differ?" verb="Test" onSubmit={compare} onClose={onClose}>
      <Checkbox.Group label={`Compare ${shown?.name} with`} value={chosen} onChange={setChosen}>
        <Stack gap={8} mt={6}>
          {others.map(({ id, name }) => (
            <Checkbox key={id} value={String(id)} label={name} />
          ))}
        </Stack>
      </Checkbox.Group>
      <Hint>Every map is judged on the same points of {sample.name}.</Hint>
    </FormDialog>
  );
}
