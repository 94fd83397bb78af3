import {
  MultiSelect,
  NumberInput,
  Select,
  Stack,
  Switch,
  Textarea,
  TextInput,
} from "@mantine/core";
import type { Band, Operation } from "../api/types";
import { bandOptions } from "../imagery/bands";
import { sentence } from "../ui/format";
import { type Field, fieldsOf, type Schema } from "./fields";

/** Only what the user has changed; the server fills in the defaults. */
export type Values = Record<string, unknown>;

interface Props {
  operation: Operation;
  /** The input's bands, for parameters that name one. */
  bands: Band[];
  /** Parameters to list after the others. */
  minor?: (name: string) => boolean;
  values: Values;
  onChange: (values: Values) => void;
}

/** The form of any operation, made from its declaration. */
export function ParameterForm({ operation, bands, minor, values, onChange }: Props) {
  const rank = (field: Field) => (minor?.(field.name) ? 1 : 0);
  const fields = fieldsOf(operation.parameters as Schema).sort((a, b) => rank(a) - rank(b));
  return (
    <Stack gap="sm" key={operation.name}>
      {fields.map((field) => (
        <Input
          key={field.name}
          field={field}
          bands={bands}
          value={values[field.name] === undefined ? field.initial : values[field.name]}
          onChange={(value) => onChange({ ...values, [field.name]: value })}
        />
      ))}
    </Stack>
  );
}

interface InputProps {
  field: Field;
  bands: Band[];
  value: unknown;
  onChange: (value: unknown) => void;
}

function Input({ field, bands, value, onChange }: InputProps) {
  const { kind, many, nullable } = field;
  const empty = nullable ? null : undefined;
  const labels = {
    size: "xs",
    label: field.label,
    description: field.help,
    required: field.required,
  };
  const box = {
    ...labels,
    placeholder: nullable ? "Not set" : undefined,
    inputWrapperOrder: ["label", "input", "description", "error"] as [
      "label",
      "input",
      "description",
      "error",
    ],
  };

  if (kind === "band" || kind === "choice") {
    const data: { value: string | number; label: string }[] =
      kind === "band"
        ? bandOptions(bands)
        : field.choices.map((choice) => ({ value: choice, label: sentence(`${choice}`) }));
    // A default may name a band by its role.
    const toOption = (item: unknown) =>
      kind === "band" && typeof item === "string"
        ? bands.findIndex(({ role }) => role === item) + 1
        : (item as string | number);
    return many ? (
      <MultiSelect
        {...box}
        data={data}
        value={((value ?? []) as unknown[]).map(toOption)}
        onChange={(items) => onChange(items.length || !nullable ? items : null)}
      />
    ) : (
      <Select
        {...box}
        data={data}
        clearable={nullable}
        value={toOption(value) ?? null}
        onChange={(item) => onChange(item ?? empty)}
      />
    );
  }
  // The server reads a pasted list, however its dates are spelt.
  if (kind === "date" && many)
    return (
      <Textarea
        {...box}
        rows={3}
        placeholder="Type or paste: 2021-07-31, …"
        defaultValue={toText(value, field)}
        onBlur={(event) => onChange(event.currentTarget.value)}
      />
    );
  if (kind === "date")
    return (
      <TextInput
        {...box}
        type="date"
        value={(value as string) ?? ""}
        onChange={(event) => onChange(event.currentTarget.value || empty)}
      />
    );
  if (many || kind === "json") {
    return (
      <TextInput
        {...box}
        key={JSON.stringify(value)}
        defaultValue={toText(value, field)}
        onBlur={({ currentTarget: { value: text } }) =>
          onChange(text.trim() ? fromText(text, field) : empty)
        }
      />
    );
  }
  if (kind === "boolean")
    return (
      <Switch
        {...labels}
        checked={!!value}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
    );
  if (kind === "string")
    return (
      <TextInput
        {...box}
        value={(value as string) ?? ""}
        onChange={(event) => onChange(event.currentTarget.value)}
      />
    );
  return (
    <NumberInput
      {...box}
      min={field.min}
      max={field.max}
      allowDecimal={kind === "number"}
      step={field.step ?? (kind === "number" ? 0.1 : 1)}
      value={(value as number | string) ?? ""}
      onChange={(number) => onChange(number === "" && nullable ? null : number)}
      onBlur={() => value === "" && onChange(undefined)}
    />
  );
}

function toText(value: unknown, { kind }: Field): string {
  if (value == null || typeof value === "string") return value ?? "";
  return Array.isArray(value) && kind !== "json" ? value.join(", ") : JSON.stringify(value);
}

/** What cannot be read goes to the server as text, and the server says what it expected. */
function fromText(text: string, { kind }: Field): unknown {
  if (kind !== "json") return text.split(",").map((item) => item.trim());
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
