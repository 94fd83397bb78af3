import { Checkbox, Text, UnstyledButton } from "@mantine/core";
import { Trash2 } from "lucide-react";
import { Fragment, useEffect, useState } from "react";
import { useOperations } from "../api/operations";
import type { Operation } from "../api/types";
import { setParams } from "../app/address";
import { closeDraft, useDraft } from "../derived/draft";
import { OperationMenu } from "../derived/OperationMenu";
import type { Source } from "../derived/recipe";
import type { Values } from "../forms/ParameterForm";
import { OF_DATED_STACKS } from "../series/SeriesButtons";
import { plural } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Hint, Section } from "../ui/Section";
import { type Feature, featureKey, putFeatures, useChosen } from "./chosen";
import { FeatureEditor } from "./FeatureEditor";

/** All eight measures at once are seldom wanted, and cannot be seen together. */
const STARTING_VALUES: Record<string, Values> = { glcm: { measures: ["dissimilarity"] } };

/** The usual ones head the menu, which is too long to be seen whole. */
const FIRST = ["index", "glcm"];

/** Whether an operation makes an image from nothing but one image. */
export function isFeature({ name, group, inputs, output }: Operation): boolean {
  const [only, ...others] = Object.values(inputs);
  const ofOneImage = only?.kind === "image" && !only.many && others.length === 0;
  return (
    group === "features" && output === "image" && ofOneImage && !OF_DATED_STACKS.includes(name)
  );
}

export function FeatureList({ image }: { image: Source }) {
  const later = ({ name }: Operation) => Number(!FIRST.includes(name));
  const offered = useOperations()
    .filter(isFeature)
    .toSorted((a, b) => later(a) - later(b) || a.title.localeCompare(b.title));
  const { features } = useChosen(image);
  const [editing, setEditing] = useState<{ op: string; feature?: Feature }>();
  const close = () => setEditing(undefined);

  // The map shows one preview at a time.
  const otherDraft = useDraft((draft) => draft.op);
  useEffect(() => {
    if (otherDraft) setEditing(undefined);
  }, [otherDraft]);
  function open(op: string, feature?: Feature) {
    closeDraft();
    // When the preview closes, the map shows the image that the features are made from.
    setParams({ layer: image.binding.result_id ?? undefined });
    setEditing({ op, feature });
  }

  const operation = offered.find(({ name }) => name === editing?.op);
  const editedKey = editing?.feature && featureKey(editing.feature);
  const editor = operation && (
    <FeatureEditor
      key={editedKey ?? operation.name}
      image={image}
      operation={operation}
      feature={editing?.feature}
      initial={editing?.feature?.params ?? STARTING_VALUES[operation.name] ?? {}}
      onClose={close}
    />
  );
  return (
    <Section title="Added features">
      {features.map((feature) => {
        const key = featureKey(feature);
        const active = key === editedKey;
        return (
          <Fragment key={key}>
            <div className="row feature-row" data-active={active}>
              <Checkbox
                aria-label={`Use ${feature.name}`}
                checked={feature.used}
                onChange={() => putFeatures(image, [{ ...feature, used: !feature.used }], feature)}
              />
              <UnstyledButton
                flex={1}
                miw={0}
                py={4}
                title={feature.name}
                aria-pressed={active}
                onClick={() => (active ? close() : open(feature.op, feature))}
              >
                <Text size="sm" fw={500} lh={1.3} lineClamp={2}>
                  {feature.name}
                </Text>
                <Hint>
                  {offered.find(({ name }) => name === feature.op)?.title} ·{" "}
                  {plural(feature.bandCount, "band")}
                </Hint>
              </UnstyledButton>
              <IconButton
                className="row-action"
                icon={Trash2}
                label={`Remove ${feature.name}`}
                onClick={() => putFeatures(image, [], feature)}
              />
            </div>
            {active && editor}
          </Fragment>
        );
      })}
      {(!editedKey && editor) || (
        <OperationMenu
          prompt="Add a feature"
          operations={offered}
          onPick={({ name }) => open(name)}
        />
      )}
      {features.length === 0 && !editor && (
        <Hint>Indices and textures can separate classes that the bands alone confuse.</Hint>
      )}
    </Section>
  );
}
