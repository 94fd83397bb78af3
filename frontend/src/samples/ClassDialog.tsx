import { ColorInput, Group, NumberInput, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, call } from "../api/client";
import type { LegendClass } from "../api/types";
import { DeleteButton, FormDialog } from "../ui/FormDialog";
import { inProject, refresh } from "../workspace/project";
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
  const request = inProject({ class_id: legendClass.id });
  const remove = useMutation({
    mutationFn: () =>
      sampleQueue()
        .flush()
        .then(() => call(api.DELETE(ROUTE, request))),
    onSuccess: () => refresh("classes").then(onClose),
  });

  async function save() {
    await call(api.PATCH(ROUTE, { ...request, body: { name, code: Number(code), colour } }));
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
    </FormDialog>
  );
}
