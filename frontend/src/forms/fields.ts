/** Reads an operation's JSON Schema into the fields of a form. */
import { sentence } from "../ui/format";

export interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  anyOf?: Schema[];
  type?: string;
  format?: string;
  title?: string;
  description?: string;
  default?: unknown;
  enum?: (string | number)[];
  const?: string | number;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  step?: number;
  items?: Schema;
  prefixItems?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
}

export type Kind =
  "band" | "date" | "choice" | "boolean" | "integer" | "number" | "string" | "json";

export interface Field {
  name: string;
  label: string;
  help?: string;
  kind: Kind;
  /** The value is a list of that kind. */
  many: boolean;
  required: boolean;
  /** May be left empty, which sends null. */
  nullable: boolean;
  initial: unknown;
  choices: (string | number)[];
  min?: number;
  max?: number;
  step?: number;
}

/** Follows references, and unwraps "this or null". */
function resolve(schema: Schema, root: Schema): Schema {
  const { $ref, ...own } = schema;
  if ($ref)
    return {
      ...resolve(root.$defs?.[$ref.split("/").pop() ?? ""] ?? {}, root),
      title: undefined,
      ...own,
    };
  const [only, ...others] = schema.anyOf?.filter(({ type }) => type !== "null") ?? [];
  if (!only || others.length) return schema;
  const { anyOf: _, ...rest } = schema;
  return { ...resolve(only, root), ...rest };
}

function kindOf(schema: Schema): Kind {
  if (schema.format === "band" || schema.format === "date") return schema.format;
  if (schema.enum || schema.const !== undefined) return "choice";
  const simple = ["boolean", "integer", "number", "string"] as const;
  return simple.find((kind) => kind === schema.type) ?? "json";
}

/** Pydantic's automatic titles capitalise every word; a title that someone wrote is kept. */
function labelOf(name: string, title: string | undefined): string {
  const plain = sentence(name);
  return title && title.toLowerCase() !== plain.toLowerCase() ? title : plain;
}

export function fieldsOf(root: Schema): Field[] {
  return Object.entries(root.properties ?? {}).map(([name, declared]) => {
    const schema = resolve(declared, root);
    const many = schema.type === "array";
    const item = many ? resolve(schema.items ?? schema.prefixItems?.[0] ?? {}, root) : schema;
    const step = item.type === "integer" ? 1 : 0;
    return {
      name,
      label: labelOf(name, schema.title),
      help: schema.description,
      kind: kindOf(item),
      many,
      required: root.required?.includes(name) ?? false,
      nullable: declared.anyOf?.some(({ type }) => type === "null") ?? false,
      initial: schema.default,
      step: item.step,
      choices: item.enum ?? (item.const === undefined ? [] : [item.const]),
      min: item.exclusiveMinimum === undefined ? item.minimum : item.exclusiveMinimum + step,
      max: item.exclusiveMaximum === undefined ? item.maximum : item.exclusiveMaximum - step,
    };
  });
}
