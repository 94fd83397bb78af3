import { Autocomplete, Group, Stack, Text } from "@mantine/core";
import type { ComponentProps } from "react";
import type { Parameters } from "../derived/Parameters";
import { Hint } from "../ui/Section";
import { ClassLabel } from "../ui/Swatch";

export function RecodeForm({ inputs, values, onChange }: ComponentProps<typeof Parameters>) {
  const legend = inputs.map?.[0]?.legend ?? [];
  const changes = new Map(Object.entries((values.classes ?? {}) as Record<string, string>));
  const names = legend.map(({ name }) => changes.get(name) ?? name);
  function change(from: string, to: string) {
    const all = legend.map(({ name }, at) => [name, name === from ? to : names[at]]);
    onChange({ classes: Object.fromEntries(all.filter(([name, target]) => name !== target)) });
  }
  return (
    <Stack gap={6}>
      {legend.map((entry, at) => (
        <Group key={entry.code} gap={8} wrap="nowrap" grow>
          <Text span size="xs">
            <ClassLabel name={entry.name} colour={entry.colour} />
          </Text>
          <Autocomplete
            size="xs"
            aria-label={`${entry.name} becomes`}
            placeholder="No data"
            data={[...new Set(names)].filter((name) => name && name !== names[at])}
            value={names[at]}
            onChange={(name) => change(entry.name, name)}
          />
        </Group>
      ))}
      <Hint>Classes given the same name are merged. An empty name removes the class.</Hint>
    </Stack>
  );
}
