import { MultiSelect, Select, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useState } from "react";
import type { Result } from "../api/types";
import { useClassifiers, useClassifySettings } from "../classify/settings";
import { sourceOptions, useClassifiedImage, useStackable } from "../derived/sources";
import { useFeatureChoice } from "../features/chosen";
import { useTrainingSet } from "../samples/sets";
import { FormDialog } from "../ui/FormDialog";
import { Hint } from "../ui/Section";
import { saveModel, trainModel } from "./library";

export function SaveDialog({ map, onClose }: { map: Result; onClose: () => void }) {
  const [name, setName] = useInputState(map.name);
  return (
    <FormDialog title="Save the model" onSubmit={() => saveModel(map, name)} onClose={onClose}>
      <TextInput label="Name" required data-autofocus value={name} onChange={setName} />
    </FormDialog>
  );
}

export function TrainDialog({ onClose }: { onClose: () => void }) {
  const settings = useClassifySettings();
  const classifiers = useClassifiers().filter(({ output }) => output === "model");
  const usual = classifiers.find(({ name }) => name === settings.method)?.name ?? "forest";
  const [method, setMethod] = useState(usual);
  const [name, setName] = useInputState("");
  const [ids, setIds] = useState<string[]>([]);
  const image = useClassifiedImage();
  const others = useStackable(image);
  const { choice, obstacle } = useFeatureChoice();
  const set = useTrainingSet();

  async function train() {
    if (!choice) throw new Error(obstacle);
    await trainModel({
      ...choice,
      method,
      name,
      params: settings.params[method],
      other_images: others.filter(({ id }) => ids.includes(id)).map(({ binding }) => binding),
      sample_set_id: set?.id,
    });
  }
  return (
    <FormDialog title="Train on several scenes" verb="Train" onSubmit={train} onClose={onClose}>
      <Hint>
        One model learns from {image?.name ?? "the scene"} and the images below, under the same
        samples. They need the same bands and units, and the samples' classes must hold on every
        date.
      </Hint>
      <TextInput label="Name" required data-autofocus value={name} onChange={setName} />
      <Select
        label="Method"
        data={classifiers.map(({ name, title }) => ({ value: name, label: title }))}
        value={method}
        onChange={(chosen) => chosen && setMethod(chosen)}
      />
      <MultiSelect
        label="Other images"
        placeholder={ids.length ? undefined : "Choose"}
        data={sourceOptions(others)}
        nothingFoundMessage="Add another scene in the Imagery step."
        value={ids}
        onChange={setIds}
      />
    </FormDialog>
  );
}
