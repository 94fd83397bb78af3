import { Anchor, Button, Group, Select, Text } from "@mantine/core";
import { Scan } from "lucide-react";
import { RecipeSection } from "../auto/RecipeSection";
import { CleanUp } from "../cleanup/CleanUp";
import { CompareButton } from "../compare/CompareButton";
import { ImagePicker } from "../derived/ImagePicker";
import { useClassifiedImage } from "../derived/sources";
import { ChosenSummary } from "../features/ChosenSummary";
import type { Schema } from "../forms/fields";
import { ParameterForm } from "../forms/ParameterForm";
import { GuidedSection } from "../guided/GuidedSection";
import { ModelLibrary } from "../models/ModelLibrary";
import { TuneSwitch, withoutTune } from "../models/TuneSwitch";
import { ObjectsSection } from "../objects/ObjectsSection";
import { setOptions, useTrainingSet, useTrainingSets } from "../samples/sets";
import { canEdit } from "../team/rights";
import { TemplatesSection } from "../templates/TemplatesSection";
import { Disclosure } from "../ui/Disclosure";
import { Hint, Section } from "../ui/Section";
import { pickTool } from "../workspace/frame";
import { MapList } from "./MapList";
import { useClassifier, useClassifiers, useClassifySettings } from "./settings";

const change = useClassifySettings.setState;

export function ClassifyStep() {
  const { area } = useClassifySettings();
  const sets = useTrainingSets();
  const set = useTrainingSet();
  if (!canEdit())
    return (
      <>
        <MapList />
        <RecipeSection />
        <ModelLibrary />
      </>
    );
  return (
    <>
      <ImagePicker />
      <Method />
      <ChosenSummary />
      {sets.length > 1 && (
        <Section title="Training samples">
          <Select
            aria-label="Training set"
            data={setOptions(sets)}
            value={set?.id}
            onChange={(id) => change({ setId: id ?? undefined })}
          />
        </Section>
      )}
      <Section title="Area">
        <Group justify="space-between" wrap="nowrap">
          <Text size="sm">{area ? "The area you drew" : "The whole scene"}</Text>
          <Button
            size="xs"
            variant="default"
            fw={500}
            leftSection={!area && <Scan size={14} />}
            onClick={() => (area ? change({ area: undefined }) : pickTool("area"))}
          >
            {area ? "Clear area" : "Draw an area"}
          </Button>
        </Group>
      </Section>
      <MapList />
      <RecipeSection />
      <CleanUp />
      <ObjectsSection />
      <GuidedSection />
      <TemplatesSection />
      <ModelLibrary />
    </>
  );
}

function Method() {
  const classifiers = useClassifiers();
  const classifier = useClassifier();
  const { params } = useClassifySettings();
  const bands = useClassifiedImage()?.bands ?? [];
  if (!classifier) return null;

  const values = params[classifier.name] ?? {};
  const setValues = (changed: typeof values) =>
    change({ params: { ...params, [classifier.name]: changed } });
  const sharedByAll = (name: string) =>
    classifiers
      .filter(({ output }) => output === "model")
      .every(({ parameters }) => (parameters as Schema).properties?.[name]);
  const customised = Object.values(values).some((value) => value !== undefined);
  return (
    <Section
      title="Method"
      action={
        customised && (
          <Anchor component="button" size="xs" onClick={() => setValues({})}>
            Restore defaults
          </Anchor>
        )
      }
    >
      <Select
        aria-label="Classification method"
        data={classifiers.map(({ name, title }) => ({ value: name, label: title }))}
        value={classifier.name}
        onChange={(method) => method && change({ method })}
      />
      <Hint>{classifier.summary}</Hint>
      <TuneSwitch classifier={classifier} values={values} onChange={setValues} />
      <Disclosure title="Parameters">
        <ParameterForm
          minor={sharedByAll}
          operation={withoutTune(classifier)}
          bands={bands}
          values={values}
          onChange={setValues}
        />
      </Disclosure>
      <CompareButton />
    </Section>
  );
}
