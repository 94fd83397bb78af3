import { Group, Select, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Trash2, X } from "lucide-react";
import { canEdit } from "../team/rights";
import { SampleHistory } from "../team/SampleHistory";
import { plural } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Swatch } from "../ui/Swatch";
import { changeSamples, deleteSelection, select } from "./actions";
import { useClasses } from "./classes";
import type { SampleValue } from "./queue/changes";
import { addTestSet, setOptions, useSets } from "./sets";
import { useQueue, useSelection } from "./store";

const NEW_SET = -1;

/** The value that all the selected samples share, or null. */
function useShared<Field extends keyof SampleValue>(keys: ReadonlySet<string>, field: Field) {
  return useQueue((queue) => {
    let shared: SampleValue[Field] | undefined;
    for (const key of keys) {
      const value = queue.samples.get(key)?.[field];
      if (shared !== undefined && value !== shared) return null;
      shared = value;
    }
    return shared ?? null;
  });
}

export function SelectionBar() {
  const { keys } = useSelection();
  const classes = useClasses();
  const sets = useSets();
  const classId = useShared(keys, "class_id");
  const setId = useShared(keys, "set_id");
  const name = useShared(keys, "name");
  const move = useMutation({
    mutationFn: async (chosen: number) =>
      changeSamples(keys, { set_id: chosen === NEW_SET ? await addTestSet() : chosen }),
  });
  if (!keys.size) return null;

  const hasTestSet = sets.some(({ purpose }) => purpose === "test");
  const colour = classes.find(({ id }) => id === classId)?.colour;
  return (
    <section
      className="floating map-message"
      aria-label="Selection"
      style={{ columnGap: 6, paddingInline: 5 }}
    >
      {keys.size > 1 && (
        <Text size="sm" fw={500} px={6}>
          {plural(keys.size, "sample")}
        </Text>
      )}
      <Select
        size="xs"
        w={150}
        aria-label="Class of the selection"
        readOnly={!canEdit()}
        placeholder="Several classes"
        leftSection={colour && <Swatch colour={colour} />}
        data={classes.map(({ id, name }) => ({ value: id, label: name }))}
        value={classId}
        onChange={(class_id) => class_id && changeSamples(keys, { class_id })}
      />
      <Select
        size="xs"
        w={110}
        aria-label="Set of the selection"
        readOnly={!canEdit()}
        placeholder="Several sets"
        data={[...setOptions(sets), ...(hasTestSet ? [] : [{ value: NEW_SET, label: "Test" }])]}
        value={setId}
        onChange={(chosen) => chosen && move.mutate(chosen)}
      />
      {keys.size === 1 && (
        <TextInput
          key={`${[...keys]}/${name}`}
          size="xs"
          w={110}
          aria-label="Sample name"
          readOnly={!canEdit()}
          placeholder="Name"
          defaultValue={name ?? ""}
          onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
          onBlur={(event) =>
            changeSamples(keys, { name: event.currentTarget.value.trim() || null })
          }
        />
      )}
      <Group gap={0}>
        {keys.size === 1 && <SampleHistory sampleKey={[...keys].join()} />}
        <IconButton
          icon={Trash2}
          label="Delete the selection"
          hint="Delete"
          disabled={!canEdit()}
          onClick={deleteSelection}
        />
        <IconButton icon={X} label="Clear the selection" hint="Esc" onClick={() => select([])} />
      </Group>
    </section>
  );
}
