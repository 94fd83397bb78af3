import { Group, Radio, Select, Stack, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { Pencil, Plus } from "lucide-react";
import { useState } from "react";
import { api, call } from "../api/client";
import type { SampleSet } from "../api/types";
import { canEdit } from "../team/rights";
import { DeleteButton, FormDialog } from "../ui/FormDialog";
import { sentence } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Hint, Section } from "../ui/Section";
import { inProject, refresh } from "../workspace/project";
import { setOptions, useActiveSet, useSets } from "./sets";
import { sampleQueue, usePicked } from "./store";

const PURPOSES: Record<string, string> = {
  training: "The classifier learns from these samples.",
  test: "Kept from the classifier, to measure the map's accuracy. Drawn dashed.",
};

export function SetPicker() {
  const sets = useSets();
  const active = useActiveSet();
  const [editing, setEditing] = useState<SampleSet | "new">();
  return (
    <Section title="Sample set">
      <Group gap={2} wrap="nowrap">
        <Select
          flex={1}
          mr={4}
          aria-label="Active sample set"
          data={setOptions(sets)}
          value={active?.id ?? null}
          onChange={(id) => usePicked.setState({ setId: id ?? undefined })}
        />
        <IconButton
          icon={Pencil}
          label="Edit this set"
          disabled={!active || !canEdit()}
          onClick={() => setEditing(active)}
        />
        <IconButton
          icon={Plus}
          label="New set"
          disabled={!canEdit()}
          hint="for test samples, say"
          onClick={() => setEditing("new")}
        />
      </Group>
      {active && <Hint>{PURPOSES[active.purpose]}</Hint>}
      {editing && (
        <SetDialog
          set={editing === "new" ? undefined : editing}
          onClose={() => setEditing(undefined)}
        />
      )}
    </Section>
  );
}

function SetDialog({ set, onClose }: { set?: SampleSet; onClose: () => void }) {
  const [name, setName] = useInputState(set?.name ?? "Test");
  const [purpose, setPurpose] = useState(set?.purpose ?? "test");
  const route = "/api/v1/projects/{project_id}/sample-sets/{set_id}";
  const remove = useMutation({
    async mutationFn(set_id: number) {
      await sampleQueue().flush();
      await call(api.DELETE(route, inProject({ set_id })));
      await refresh("sample-sets", "results");
    },
    onSuccess: onClose,
  });

  async function save() {
    const body = { name, purpose };
    const { id } = await call(
      set
        ? api.PATCH(route, { ...inProject({ set_id: set.id }), body })
        : api.POST("/api/v1/projects/{project_id}/sample-sets", { ...inProject(), body }),
    );
    await refresh("sample-sets");
    usePicked.setState({ setId: id });
  }

  return (
    <FormDialog
      title={set ? "Edit sample set" : "New sample set"}
      verb={set ? "Save" : "Create set"}
      onSubmit={save}
      onClose={onClose}
      aside={set && <DeleteButton onClick={() => remove.mutate(set.id)} />}
    >
      <TextInput label="Name" required data-autofocus value={name} onChange={setName} />
      <Radio.Group
        label="Purpose"
        value={purpose}
        onChange={(value) => setPurpose(value as SampleSet["purpose"])}
      >
        <Stack gap="xs" mt={6}>
          {Object.entries(PURPOSES).map(([value, meaning]) => (
            <Radio key={value} value={value} label={sentence(value)} description={meaning} />
          ))}
        </Stack>
      </Radio.Group>
    </FormDialog>
  );
}
