import { Button, Select, Stack, Text, TextInput, UnstyledButton } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { Map as MapIcon, Pencil } from "lucide-react";
import { useState } from "react";
import { api, call } from "../api/client";
import type { Result } from "../api/types";
import { setParams } from "../app/address";
import { withoutChoice } from "../auto/RecipeSection";
import { SwipePicker } from "../compare/swipe";
import { canEdit } from "../team/rights";
import { LineageLink } from "../templates/LineageLink";
import { confirm } from "../ui/confirm";
import { Empty } from "../ui/Empty";
import { DeleteButton, FormDialog } from "../ui/FormDialog";
import { moment } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Note, Notes } from "../ui/Notes";
import { Hint, Section } from "../ui/Section";
import { showStep } from "../workspace/frame";
import { inProject, refresh } from "../workspace/project";
import { useClassMap, useClassMaps } from "./results";

export function MapList() {
  const maps = useClassMaps();
  const shown = useClassMap();
  const [editing, setEditing] = useState<Result>();
  if (!shown) return null;
  return (
    <Section title="Maps" action={<LineageLink />}>
      <Stack gap={1} mx={-6}>
        {maps.map((each) => (
          <div key={each.id} className="row" data-active={each.id === shown.id}>
            <UnstyledButton
              flex={1}
              miw={0}
              py={6}
              aria-pressed={each.id === shown.id}
              onClick={() => setParams({ map: each.id })}
            >
              <Text size="sm" fw={500} truncate>
                {each.name}
              </Text>
              <Hint>
                {moment(each.created_at)}
                {each.stale && " · out of date"}
              </Hint>
            </UnstyledButton>
            {canEdit() && (
              <IconButton
                className="row-action"
                icon={Pencil}
                label={`Edit ${each.name}`}
                onClick={() => setEditing(each)}
              />
            )}
          </div>
        ))}
      </Stack>
      <SwipePicker />
      <Notes notes={withoutChoice(shown.notes)} />
      {editing && <ResultDialog result={editing} onClose={() => setEditing(undefined)} />}
    </Section>
  );
}

export function ResultDialog({ result, onClose }: { result: Result; onClose: () => void }) {
  const [name, setName] = useInputState(result.name);
  const route = "/api/v1/projects/{project_id}/results/{result_id}";
  const request = inProject({ result_id: result.id });
  const remove = useMutation({
    mutationFn: () => call(api.DELETE(route, request)),
    onSuccess: () => refresh("results").then(onClose),
  });
  return (
    <FormDialog
      title={`Edit ${result.kind === "image" ? "layer" : result.kind}`}
      onSubmit={() =>
        call(api.PATCH(route, { ...request, body: { name } })).then(() => refresh("results"))
      }
      onClose={onClose}
      aside={
        <DeleteButton
          onClick={() =>
            confirm({
              title: `Delete “${result.name}”?`,
              consequence: "It and its tables wait in the project’s bin.",
              onConfirm: remove.mutate,
            })
          }
        />
      }
    >
      <TextInput label="Name" required data-autofocus value={name} onChange={setName} />
    </FormDialog>
  );
}

/** Says which map a later step is about, and lets the user switch. */
export function MapPicker({ shown }: { shown: Result }) {
  const maps = useClassMaps();
  return (
    <Stack gap={8}>
      <Select
        aria-label="Class map"
        data={maps.map(({ id, name }) => ({ value: id, label: name }))}
        value={shown.id}
        onChange={(id) => setParams({ map: id ?? undefined })}
      />
      {shown.stale && (
        <Note tone="warning">
          The scene or the samples have changed since this map was made. Classify again to use them.
        </Note>
      )}
    </Stack>
  );
}

export function NeedsMap() {
  return (
    <Empty
      icon={MapIcon}
      action={
        <Button variant="light" onClick={() => showStep("classify")}>
          Go to Classify
        </Button>
      }
    >
      There is no class map yet. Classify the scene first.
    </Empty>
  );
}
