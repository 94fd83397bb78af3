import { Checkbox, Select, SimpleGrid, Stack } from "@mantine/core";
import { useState } from "react";
import { useOperations } from "../api/operations";
import { useClassifySettings } from "../classify/settings";
import type { Schema } from "../forms/fields";
import { useSets, useTrainingSet } from "../samples/sets";
import { FormDialog } from "../ui/FormDialog";
import { Hint } from "../ui/Section";
import { startComparison } from "./comparisons";
import { useFeatureSets } from "./featureSets";

const FOLDINGS = [
  { value: "polygon", label: "Cross-validation, holding out whole polygons" },
  { value: "block", label: "Cross-validation, holding out blocks of ground" },
];

export function CompareDialog({ onClose }: { onClose: () => void }) {
  const featureSets = useFeatureSets();
  const classifiers = useOperations()
    .filter(
      ({ output, parameters }) => output === "model" && (parameters as Schema).properties?.balance,
    )
    .toSorted((a, b) => a.title.localeCompare(b.title));
  const { params } = useClassifySettings();
  const training = useTrainingSet();
  const testSets = useSets().filter(({ purpose }) => purpose !== "training");
  const [places, setPlaces] = useState(["0", String(Math.min(1, featureSets.length - 1))]);
  const [methods, setMethods] = useState(["mlc", "forest", "svm"]);
  const [vote, setVote] = useState(false);
  const [judge, setJudge] = useState("polygon");

  async function start() {
    const feature_sets = featureSets.filter((_, place) => places.includes(String(place)));
    if (!feature_sets.length || !methods.length)
      throw new Error("Tick at least one feature set and one classifier.");
    const chosen = classifiers.filter(({ name }) => methods.includes(name));
    await startComparison({
      feature_sets,
      methods: chosen.map(({ name }) => ({ op: name, params: params[name] })),
      vote,
      sample_set_id: training?.id,
      ...(judge === "polygon" || judge === "block"
        ? { split: judge }
        : { test_set_id: Number(judge) }),
    });
  }

  return (
    <FormDialog title="Compare methods" verb="Compare" size="lg" onSubmit={start} onClose={onClose}>
      <SimpleGrid cols={2}>
        <Checkbox.Group label="Feature sets" value={places} onChange={setPlaces}>
          <Stack gap={8} mt={8}>
            {featureSets.map(({ name }, place) => (
              <Checkbox key={name} value={String(place)} label={name} />
            ))}
            <Hint>Features that you add in the Features step appear here.</Hint>
          </Stack>
        </Checkbox.Group>
        <Checkbox.Group label="Classifiers" value={methods} onChange={setMethods}>
          <Stack gap={8} mt={8}>
            {classifiers.map(({ name, title }) => (
              <Checkbox key={name} value={name} label={title} />
            ))}
            <Hint>Each keeps the parameters that you gave it under Method.</Hint>
          </Stack>
        </Checkbox.Group>
      </SimpleGrid>
      <Checkbox
        label="Also combine the classifiers by vote"
        checked={vote}
        disabled={methods.length < 2}
        onChange={(event) => setVote(event.currentTarget.checked)}
      />
      <Select
        label="Judge by"
        data={[
          ...FOLDINGS,
          ...testSets.map(({ id, name }) => ({ value: String(id), label: `The set “${name}”` })),
        ]}
        value={judge}
        onChange={(value) => value && setJudge(value)}
      />
    </FormDialog>
  );
}
