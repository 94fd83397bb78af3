import { Group, Kbd, Stack, Text, TextInput, UnstyledButton } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { CornerDownRight, Pencil, Plus } from "lucide-react";
import { useState } from "react";
import { api, call } from "../api/client";
import type { LegendClass } from "../api/types";
import { PixelCount } from "../review/PixelCount";
import { canEdit } from "../team/rights";
import { count } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Hint, Section } from "../ui/Section";
import { ClassLabel } from "../ui/Swatch";
import { inProject, refresh } from "../workspace/project";
import { ClassDialog } from "./ClassDialog";
import { useActiveClass, useClasses } from "./classes";
import { LegendPresets } from "./LegendPresets";
import { useActiveSet } from "./sets";
import { usePicked, useQueue } from "./store";

export function ClassList() {
  const classes = useClasses();
  const set = useActiveSet();
  const [editing, setEditing] = useState<LegendClass>();
  return (
    <Section
      title="Classes"
      action={
        classes.length > 0 && (
          <Text size="xs" c="dimmed" truncate>
            Samples in {set?.name}
          </Text>
        )
      }
    >
      {classes.length > 0 && (
        <Stack gap={1} mx={-6}>
          {classes.map((each, position) => (
            <ClassRow
              key={each.id}
              legendClass={each}
              position={position}
              onEdit={() => setEditing(each)}
            />
          ))}
        </Stack>
      )}
      {canEdit() && (
        <Group gap={6} wrap="nowrap">
          <NewClass />
          <LegendPresets />
        </Group>
      )}
      {classes.length < 2 && canEdit() && (
        <Hint>
          Add at least two classes, such as Forest and Water, or import samples that name them.
        </Hint>
      )}
      {editing && <ClassDialog legendClass={editing} onClose={() => setEditing(undefined)} />}
    </Section>
  );
}

function ClassRow({
  legendClass,
  position,
  onEdit,
}: {
  legendClass: LegendClass;
  position: number;
  onEdit: () => void;
}) {
  const active = useActiveClass()?.id === legendClass.id;
  const set = useActiveSet();
  const samples = useQueue((queue) => (set ? queue.count(set.id, legendClass.id) : 0));
  return (
    <div className="row class-row" data-active={active}>
      <UnstyledButton
        flex={1}
        miw={0}
        py={5}
        fz="sm"
        aria-pressed={active}
        onClick={() => usePicked.setState({ classId: legendClass.id })}
      >
        <Group component="span" gap={8} wrap="nowrap">
          <Kbd size="xs" aria-hidden opacity={position < 10 ? 1 : 0}>
            {(position + 1) % 10}
          </Kbd>
          {legendClass.parent_id && (
            <CornerDownRight size={13} opacity={0.6} aria-label="Sub-class" />
          )}
          <ClassLabel {...legendClass} />
          <Text span size="xs" c="dimmed" ml="auto" className="numeric">
            {count(samples)}
          </Text>
          <PixelCount code={legendClass.code} />
        </Group>
      </UnstyledButton>
      {canEdit() && (
        <IconButton
          className="row-action"
          icon={Pencil}
          label={`Edit ${legendClass.name}`}
          onClick={onEdit}
        />
      )}
    </div>
  );
}

export function NewClass() {
  const [name, setName] = useInputState("");
  const add = useMutation({
    // One at a time, so that classes typed in quick succession get their codes in order.
    scope: { id: "classes" },
    mutationFn: (name: string) =>
      call(api.POST("/api/v1/projects/{project_id}/classes", { ...inProject(), body: { name } })),
    onSuccess: ({ id }) => refresh("classes").then(() => usePicked.setState({ classId: id })),
  });
  function submit() {
    if (name.trim()) add.mutate(name.trim());
    setName("");
  }
  return (
    <form
      style={{ flex: 1 }}
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      <TextInput
        aria-label="New class"
        placeholder="Add a class…"
        value={name}
        onChange={setName}
        onKeyDown={(event) => event.key === "Escape" && event.currentTarget.blur()}
        rightSection={<IconButton icon={Plus} label="Add class" hint="Enter" onClick={submit} />}
      />
    </form>
  );
}
