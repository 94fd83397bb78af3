import { ColorInput, Group, NumberInput, Select, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, call } from "../api/client";
import type { LegendClass } from "../api/types";
import { DeleteButton, FormDialog } from "../ui/FormDialog";
import { inProject, refresh } from "../workspace/project";
import { useClasses } from "./classes";
import { sampleQueue } from "./store";

/** Paul Tol's "muted" scheme, which stays distinct under colour blindness. */
const SWATCHES = [
  "#117733",
  "#44aa99",
  "#88ccee",
  "#332288",
  "#999933",
  "#ddcc77",
  "#cc6677",
  "#882255",
  "#aa4499",
  "#dddddd",
];
const ITSELF = 0;
const ROUTE = "/api/v1/projects/{project_id}/classes/{class_id}";

export function ClassDialog({
  legendClass,
  onClose,
}: {
  legendClass: LegendClass;
  onClose: () => void;
}) {
  const [name, setName] = useInputState(legendClass.name);
  const [code, setCode] = useState<number | string>(legendClass.code);
  const [colour, setColour] = useState(legendClass.colour);
  const [parent, setParent] = useState(legendClass.parent_id ?? ITSELF);
  const classes = useClasses();
  const subClasses = classes.filter(({ parent_id }) => parent_id === legendClass.id);
  const parents = classes.filter(({ id, parent_id }) => id !== legendClass.id && !parent_id);
  const request = inProject({ class_id: legendClass.id });
  const remove = useMutation({
    mutationFn: () =>
      sampleQueue()
        .flush()
        .then(() => call(api.DELETE(ROUTE, request))),
    onSuccess: () => refresh("classes").then(onClose),
  });

  async function save() {
    const body = { name, code: Number(code), colour, parent_id: parent || null };
    await call(api.PATCH(ROUTE, { ...request, body }));
    await refresh("classes", "results");
  }

  return (
    <FormDialog
      title="Edit class"
      onSubmit={save}
      onClose={onClose}
      aside={<DeleteButton onClick={remove.mutate} />}
    >
      <TextInput label="Name" required data-autofocus value={name} onChange={setName} />
      <Group grow align="flex-start">
        <NumberInput
          label="Code in the map"
          required
          min={1}
          allowDecimal={false}
          value={code}
          onChange={setCode}
        />
        <ColorInput
          label="Colour"
          swatches={SWATCHES}
          swatchesPerRow={10}
          withEyeDropper={false}
          value={colour}
          onChange={setColour}
        />
      </Group>
      <Select
        label="Mapped as"
        description={
          subClasses.length
            ? `The map class of ${subClasses.map((each) => each.name).join(", ")}.`
            : "A sub-class is learnt on its own, and then merged into its map class."
        }
        disabled={subClasses.length > 0}
        data={[
          { value: ITSELF, label: "A class of its own" },
          ...parents.map(({ id, name }) => ({ value: id, label: name })),
        ]}
        value={parent}
        onChange={(id) => setParent(id ?? ITSELF)}
      />
    </FormDialog>
  );
}
