import { Button, Group, MultiSelect, Select, Stack } from "@mantine/core";
import { sentence } from "../ui/format";
import { pickTool } from "../workspace/frame";
import { chooseInput, useDraft } from "./draft";
import { accepts, type Port } from "./recipe";
import { sourceOptions, useSources } from "./sources";

export function InputPicker({ name, port, ids }: { name: string; port: Port; ids: string[] }) {
  const shared = {
    size: "xs",
    label: sentence(name),
    placeholder: ids.length ? undefined : port.optional ? "None" : "Choose",
    data: sourceOptions(useSources().filter((source) => accepts(port, source))),
    nothingFoundMessage: "The project has nothing of this kind yet.",
  };
  const draw = (shape: string, label: string) => (
    <Button
      size="xs"
      variant="default"
      fw={500}
      onClick={() => {
        useDraft.setState({ drawingFor: name });
        pickTool(`input-${shape}`);
      }}
    >
      {label}
    </Button>
  );
  return (
    <Stack gap={6}>
      {port.many ? (
        <MultiSelect {...shared} value={ids} onChange={(chosen) => chooseInput(name, chosen)} />
      ) : (
        <Select
          {...shared}
          clearable={port.optional}
          value={ids[0] ?? null}
          onChange={(id) => chooseInput(name, id ? [id] : [])}
        />
      )}
      {port.kind === "shapes" && (
        <Group gap={6} grow>
          {draw("area", "Draw an area")}
          {name !== "area" && draw("line", "Draw a line")}
        </Group>
      )}
    </Stack>
  );
}
