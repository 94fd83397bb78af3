/** What a step reads: a layer, and which of the open pixels. */
import { Input, SegmentedControl, Select } from "@mantine/core";
import type { Band } from "../api/types";
import { accepts, type Source } from "../derived/recipe";
import { sourceOptions, useSources } from "../derived/sources";
import { type Inputs, isBound, type ThresholdStep } from "./steps";

type Among = NonNullable<ThresholdStep["among"]>;
const POOLS: { value: Among; label: string }[] = [
  { value: "unassigned", label: "All unassigned" },
  { value: "selected", label: "Selected" },
  { value: "mixed", label: "Mixed" },
];

export function useLayers(): Source[] {
  return useSources().filter(
    (source) => accepts({ kind: "image" }, source) && !source.binding.part,
  );
}

export function useLayerNamed(inputs: Inputs): (name: string) => Source | undefined {
  const layers = useLayers();
  return (name) => layers.find((source) => isBound(inputs[name], source));
}

interface LayerProps {
  label: string;
  value: Source | undefined;
  onChange: (source: Source) => void;
}

export function LayerSelect({ label, value, onChange }: LayerProps) {
  const layers = useLayers();
  return (
    <Select
      size="xs"
      label={label}
      placeholder="Choose a layer"
      data={sourceOptions(layers)}
      value={value?.id ?? null}
      onChange={(id) => onChange(layers.find((source) => source.id === id) as Source)}
    />
  );
}

export function AmongPicker(props: { value?: Among; onChange: (among: Among) => void }) {
  return (
    <Input.Wrapper size="xs" label="Pixels" labelElement="div">
      <SegmentedControl
        size="xs"
        fullWidth
        aria-label="Pixels"
        data={POOLS}
        value={props.value ?? "unassigned"}
        onChange={props.onChange}
      />
    </Input.Wrapper>
  );
}

/** How a formula names each band: by role or name where it can, since those survive a replay. */
export function bandTerms(bands: Band[]): string[] {
  return bands.map(({ role, name }, index) => {
    const alike = (word: string) =>
      bands.filter((band) => band.role === word || band.name.toLowerCase() === word).length;
    if (role && alike(role) === 1) return role;
    const quotable =
      !role && /^[^"\\]*[a-z][^"\\]*$/i.test(name) && alike(name.toLowerCase()) === 1;
    return quotable ? `"${name}"` : `band(${index + 1})`;
  });
}
