import { Select, Stack, Text } from "@mantine/core";
import { Plus } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { useMaker, useOperations } from "../api/operations";
import type { Operation } from "../api/types";
import { useResults } from "../classify/results";
import { setLook } from "../map/Layers";
import { sentence } from "../ui/format";
import { Hint, Section } from "../ui/Section";
import { useDraft } from "./draft";
import { OperationEditor } from "./OperationEditor";
import { ResultList } from "./ResultList";
import { suggestInputs } from "./recipe";
import { useShownResult } from "./results";
import { useSources } from "./sources";

interface Props {
  title: string;
  /** The core's packages whose operations it offers, such as "features" and "fusion". */
  groups: string[];
  /** Says what it is for, until it has made something. */
  hint: string;
  /** Operations that the step offers in its own way. Only the layers that they keep are listed. */
  elsewhere?: (operation: Operation) => boolean;
  children?: ReactNode;
}

/** Adds layers with any operation of the groups, and lists those that they have made. */
export function OperationPanel({ title, groups, hint, elsewhere, children }: Props) {
  const offered = useOperations()
    .filter(({ group, output }) => groups.includes(group) && !["model", "samples"].includes(output))
    .filter((operation) => operation.output !== "table" || !elsewhere?.(operation))
    .toSorted((a, b) => a.title.localeCompare(b.title));
  const makerOf = useMaker();
  const results = useResults({}).filter((result) => offered.some((op) => op === makerOf(result)));
  const sources = useSources();
  const op = useDraft((draft) => draft.op);
  const editing = offered.find(({ name }) => name === op);

  // The class map lies on top, and would hide the layer that is being worked on.
  const showing = !!useShownResult()?.layer;
  useEffect(() => {
    if (!showing) return;
    setLook("map", { visible: false });
    return () => setLook("map", { visible: true });
  }, [showing]);

  function begin(name: string | null) {
    const operation = offered.find((each) => each.name === name);
    if (!operation) return;
    const inputs = suggestInputs(operation, sources);
    useDraft.setState({ op: operation.name, inputs, params: {} }, true);
  }

  const options = (group: string) =>
    offered
      .filter((operation) => operation.group === group && !elsewhere?.(operation))
      .map(({ name, title }) => ({ value: name, label: title }));
  return (
    <Section title={title}>
      <ResultList results={results} expanded={!editing} />
      {editing ? (
        <OperationEditor key={editing.name} operation={editing} />
      ) : (
        <>
          <Select
            aria-label="Add a layer"
            placeholder="Add a layer"
            leftSection={<Plus size={15} />}
            searchable
            nothingFoundMessage="No operation has that name."
            maxDropdownHeight={380}
            data={
              groups.length > 1
                ? groups.map((group) => ({ group: sentence(group), items: options(group) }))
                : groups.flatMap(options)
            }
            renderOption={({ option }) => (
              <Stack gap={0}>
                <Text size="sm">{option.label}</Text>
                <Hint>{offered.find(({ name }) => name === option.value)?.summary}</Hint>
              </Stack>
            )}
            value={null}
            onChange={begin}
          />
          {children}
          {results.length === 0 && <Hint>{hint}</Hint>}
        </>
      )}
    </Section>
  );
}
