import type { Operation } from "../api/types";
import { fieldsOf, type Schema } from "../forms/fields";
import { ParameterForm, type Values } from "../forms/ParameterForm";
import { Disclosure } from "../ui/Disclosure";
import type { Inputs } from "./recipe";

const ALWAYS_SHOWN = 3;

interface Props {
  operation: Operation;
  inputs: Inputs;
  values: Values;
  onChange: (values: Values) => void;
}

/** The generated form, with the bands and classes of the chosen inputs as its choices. */
export function Parameters({ operation, inputs, values, onChange }: Props) {
  const schema = operation.parameters as Schema;
  const fields = fieldsOf(schema);
  const main = fields.filter(({ kind }) => kind !== "json").slice(0, ALWAYS_SHOWN);
  const more = fields.filter((field) => !main.includes(field));
  const sources = Object.values(inputs).flat();
  const classes = sources.at(-1)?.legend?.map(({ name }) => name);

  function form({ name }: { name: string }) {
    let declared = schema.properties?.[name] as Schema;
    if (classes && declared.items?.format === "class")
      declared = { ...declared, items: { enum: classes } };
    // `sharp_band` is a band of the input `sharp`; other bands are the first input's.
    const owner = Object.keys(inputs).find((port) => name.startsWith(`${port}_`));
    return (
      <ParameterForm
        key={name}
        operation={{ ...operation, parameters: { ...schema, properties: { [name]: declared } } }}
        bands={(owner ? inputs[owner]?.[0] : sources[0])?.bands ?? []}
        values={values}
        onChange={onChange}
      />
    );
  }

  return (
    <>
      {main.map(form)}
      {more.length > 0 && <Disclosure title="More parameters">{more.map(form)}</Disclosure>}
    </>
  );
}
