/** Renaming, replaying and deleting a procedure. */
import { Checkbox, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useState } from "react";
import { api, call } from "../api/client";
import type { Source } from "../derived/recipe";
import { confirm } from "../ui/confirm";
import { DeleteButton, FormDialog } from "../ui/FormDialog";
import { showError } from "../ui/notify";
import { Hint } from "../ui/Section";
import { inProject, refresh } from "../workspace/project";
import { LayerSelect, useLayerNamed } from "./pickers";
import { change, type Procedure, ROUTE, whenSaved } from "./procedures";
import { openProcedure } from "./screen";
import { layersOf, SCENE } from "./steps";

interface Props {
  procedure: Procedure;
  onClose: () => void;
}

export function RenameDialog({ procedure, onClose }: Props) {
  const [name, setName] = useInputState(procedure.name);
  const request = inProject({ procedure_id: procedure.id });
  const remove = () =>
    confirm({
      title: `Delete “${procedure.name}”?`,
      consequence: "Its steps and labels go with it. The maps that it made stay.",
      onConfirm: () =>
        call(api.DELETE(ROUTE, request)).then(() => refresh("procedures"), showError),
    });
  return (
    <FormDialog
      title="Edit procedure"
      onSubmit={async () => change({ name })}
      onClose={onClose}
      aside={<DeleteButton onClick={remove} />}
    >
      <TextInput
        label="Name"
        required
        maxLength={200}
        data-autofocus
        value={name}
        onChange={setName}
      />
    </FormDialog>
  );
}

export function ReplayDialog({ procedure, onClose }: Props) {
  const { id, steps, inputs } = procedure;
  const [chosen, setChosen] = useState<Record<string, Source>>({});
  const [keepEdits, setKeepEdits] = useState(false);
  const layerNamed = useLayerNamed(inputs);
  const names = [...new Set([SCENE, ...steps.flatMap(layersOf)])];

  async function replay() {
    if (names.some((name) => !chosen[name])) throw new Error("Choose what replaces each layer.");
    await whenSaved();
    const layers = Object.entries(chosen).map(([name, { binding }]) => [name, binding]);
    const body = {
      name: `Guided map of ${chosen[SCENE]?.name}`.slice(0, 200),
      inputs: { ...inputs, ...Object.fromEntries(layers) },
      keep_edits: keepEdits,
    };
    const made = await call(
      api.POST(`${ROUTE}/replays`, { ...inProject({ procedure_id: id }), body }),
    );
    await refresh("procedures");
    openProcedure(made.id);
  }

  return (
    <FormDialog title="Replay on another scene" verb="Replay" onSubmit={replay} onClose={onClose}>
      {names.map((name) => (
        <LayerSelect
          key={name}
          label={`In place of ${layerNamed(name)?.name ?? name}`}
          value={chosen[name]}
          onChange={(source) => setChosen({ ...chosen, [name]: source })}
        />
      ))}
      {steps.some(({ kind }) => kind === "edit") && (
        <Checkbox
          size="xs"
          label="The hand edits hold on that date too"
          checked={keepEdits}
          onChange={(event) => setKeepEdits(event.currentTarget.checked)}
        />
      )}
      <Hint>
        This makes a copy. Thresholds keep their values. Clusters are found anew, and each takes the
        label of the nearest labelled signature. Check both before you finish the map.
      </Hint>
    </FormDialog>
  );
}
