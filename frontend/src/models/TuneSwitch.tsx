import { Switch } from "@mantine/core";
import type { Operation } from "../api/types";
import type { Schema } from "../forms/fields";
import type { Values } from "../forms/ParameterForm";

interface Props {
  classifier: Operation;
  values: Values;
  onChange: (values: Values) => void;
}

export function TuneSwitch({ classifier, values, onChange }: Props) {
  const declared = (classifier.parameters as Schema).properties?.tune;
  if (!declared || classifier.name === "mlc") return null;
  return (
    <Switch
      size="xs"
      label="Tune"
      description={declared.description}
      checked={!!values.tune}
      onChange={(event) => onChange({ ...values, tune: event.currentTarget.checked || undefined })}
    />
  );
}

/** For the form of the other parameters. */
export function withoutTune(classifier: Operation): Operation {
  const { tune: _, ...properties } = (classifier.parameters as Schema).properties ?? {};
  return { ...classifier, parameters: { ...classifier.parameters, properties } };
}
