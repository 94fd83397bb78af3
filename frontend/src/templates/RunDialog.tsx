import { Anchor, Stack, Text } from "@mantine/core";
import { useEffect, useState } from "react";
import { useOperations } from "../api/operations";
import type { Band, Operation } from "../api/types";
import type { Schema } from "../forms/fields";
import { ParameterForm, type Values } from "../forms/ParameterForm";
import { Disclosure } from "../ui/Disclosure";
import { FormDialog } from "../ui/FormDialog";
import { showError } from "../ui/notify";
import { Hint, Section } from "../ui/Section";
import { idOf, SlotPicker, useSlotSources } from "./SlotPicker";
import { runTemplate, type Template, useTemplates } from "./templates";
import "./templates.css";

/** Asks again for the guesses, since scenes and samples may have come since the list was drawn. */
export function RunDialog({ name, onClose }: { name: string; onClose: () => void }) {
  const { data, error } = useTemplates("guesses");
  useEffect(() => {
    if (!error) return;
    showError(error);
    onClose();
  }, [error, onClose]);
  const template = data?.find((each) => each.name === name);
  return template && <RunForm template={template} onClose={onClose} />;
}

function RunForm({ template, onClose }: { template: Template; onClose: () => void }) {
  const sources = useSlotSources();
  const [chosen, setChosen] = useState<Record<string, string[]>>({});
  const [params, setParams] = useState<Values>({});
  const [restored, setRestored] = useState(0);
  const slots = Object.entries(template.slots);
  const filling = (slot: string) =>
    (chosen[slot] ?? template.guesses[slot]?.map(idOf) ?? []).flatMap((id) =>
      sources.filter((source) => source.id === id),
    );
  const bands = slots.flatMap(([name]) => filling(name)).find((one) => one.bands.length)?.bands;

  async function run() {
    const empty = slots.find(([name, slot]) => !slot.optional && !filling(name).length);
    if (empty) throw new Error(`Choose something for “${empty[1].title}”.`);
    const inputs = slots.map(([name]) => [name, filling(name).map(({ binding }) => binding)]);
    await runTemplate(template.name, { inputs: Object.fromEntries(inputs), params });
  }
  function restore() {
    setParams({});
    setRestored(restored + 1);
  }

  const form = { bands: bands ?? [], values: params, onChange: setParams };
  return (
    <FormDialog title={template.title} verb="Run" size="780px" onSubmit={run} onClose={onClose}>
      {template.study && (
        <Stack gap={4}>
          <Text size="sm">
            {template.summary} {template.description}
          </Text>
          <Hint>After {template.study}.</Hint>
        </Stack>
      )}
      <div className="template-columns">
        <Section title="Scenes and samples">
          {slots.map(([name, slot]) => (
            <SlotPicker
              key={name}
              slot={slot}
              ids={filling(name).map(({ id }) => id)}
              onChange={(ids) => setChosen({ ...chosen, [name]: ids })}
            />
          ))}
        </Section>
        <Section
          key={restored}
          title="Parameters"
          action={
            Object.keys(params).length > 0 && (
              <Anchor component="button" type="button" size="xs" onClick={restore}>
                Restore defaults
              </Anchor>
            )
          }
        >
          {template.recipe ? (
            <StepForms steps={template.recipe.steps} {...form} />
          ) : (
            <ParameterForm operation={template as unknown as Operation} {...form} />
          )}
        </Section>
      </div>
    </FormDialog>
  );
}

interface StepFormsProps {
  steps: NonNullable<Template["recipe"]>["steps"];
  bands: Band[];
  values: Values;
  onChange: (values: Values) => void;
}

/** A saved recipe's parameters, step by step. */
function StepForms({ steps, bands, values, onChange }: StepFormsProps) {
  const operations = useOperations();
  return steps.map((step) => {
    const operation = operations.find(({ name }) => name === step.op);
    if (!operation || !Object.keys((operation.parameters as Schema).properties ?? {}).length)
      return null;
    const repeated = steps.filter(({ op }) => op === step.op).length > 1;
    return (
      <Disclosure key={step.id} title={operation.title + (repeated ? ` (${step.id})` : "")}>
        <ParameterForm
          operation={operation}
          bands={bands}
          values={(values[step.id] as Values | undefined) ?? step.params ?? {}}
          onChange={(changed) => onChange({ ...values, [step.id]: changed })}
        />
      </Disclosure>
    );
  });
}
