import { Group, Select, Text, TextInput } from "@mantine/core";
import { Trash2, X } from "lucide-react";
import { plural } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Swatch } from "../ui/Swatch";
import { changeSamples, deleteSelection, select } from "./actions";
import { useClasses } from "./classes";
import type { SampleValue } from "./queue/changes";
import { setOptions, useSets } from "./sets";
import { useQueue, useSelection } from "./store";

/** The value that all the selected samples share, or null. */
function useShared<Field extends keyof SampleValue>(keys: ReadonlySet<string>, field: Field) {
  return useQueue((queue) => {
    const [first, ...others] = new Set([...keys].map((key) => queue.samples.get(key)?.[field]));
    return others.length ? null : (first ?? null);
  });
}

export function SelectionBar() {
  const { keys } = useSelection();
  const classes = useClasses();
  const sets = useSets();
  const classId = useShared(keys, "class_id");
  const setId = useShared(keys, "set_id");
  const name = useShared(keys, "name");
  if (!keys.size) return null;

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
        placeholder="Several classes"
        leftSection={colour && <Swatch colour={colour} />}
        data={classes.map(({ id, name }) => ({ value: id, label: name }))}
        value={classId}
        onChange={(class_id) => class_id && changeSamples(keys, { class_id })}
      />
      {sets.length > 1 && (
        <Select
          size="xs"
          w={110}
          aria-label="Set of the selection"
          placeholder="Several sets"
          data={setOptions(sets)}
          value={setId}
          onChange={(set_id) => set_id && changeSamples(keys, { set_id })}
        />
      )}
      {keys.size === 1 && (
        <TextInput
          key={`${[...keys]}/${name}`}
          size="xs"
          w={110}
          aria-label="Sample name"
          placeholder="Name"
          defaultValue={name ?? ""}
          onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
          onBlur={(event) =>
            changeSamples(keys, { name: event.currentTarget.value.trim() || null })
          }
        />
      )}
      <Group gap={0}>
        <IconButton
          icon={Trash2}
          label="Delete the selection"
          hint="Delete"
          onClick={deleteSelection}
        />
        <IconButton icon={X} label="Clear the selection" hint="Esc" onClick={() => select([])} />
      </Group>
    </section>
  );
}
