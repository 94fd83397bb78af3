import { Select, Stack, Text } from "@mantine/core";
import { Plus } from "lucide-react";
import type { Operation } from "../api/types";
import { sentence } from "../ui/format";
import { Hint } from "../ui/Section";

interface Props {
  prompt: string;
  operations: Operation[];
  /** Lists the operations under these of their groups, as headings. */
  groups?: string[];
  onPick: (operation: Operation) => void;
}

export function OperationMenu({ prompt, operations, groups, onPick }: Props) {
  const named = (wanted: string | null) => operations.find(({ name }) => name === wanted);
  const options = (some: Operation[]) =>
    some.map(({ name, title }) => ({ value: name, label: title }));
  const grouped = groups?.map((group) => ({
    group: sentence(group),
    items: options(operations.filter((operation) => operation.group === group)),
  }));
  return (
    <Select
      aria-label={prompt}
      placeholder={prompt}
      leftSection={<Plus size={15} />}
      searchable
      nothingFoundMessage="No operation has that name."
      maxDropdownHeight={380}
      data={grouped ?? options(operations)}
      renderOption={({ option }) => (
        <Stack gap={0}>
          <Text size="sm">{option.label}</Text>
          <Hint>{named(option.value)?.summary}</Hint>
        </Stack>
      )}
      value={null}
      onChange={(name) => {
        const operation = named(name);
        if (operation) onPick(operation);
      }}
    />
  );
}
