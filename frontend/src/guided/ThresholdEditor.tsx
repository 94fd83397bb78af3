import { Button, Group, NumberInput, Select, Skeleton, TextInput } from "@mantine/core";
import type { Band } from "../api/types";
import { bandLabel } from "../imagery/bands";
import { ErrorNote } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { Histogram } from "./Histogram";
import { useLabelOptions } from "./labels";
import { AmongPicker, bandTerms, LayerSelect, useLayerNamed } from "./pickers";
import { closeStep, type InHand, putStep, revise } from "./screen";
import { SCENE, SELECTED, type ThresholdStep, withSources } from "./steps";
import { useValues } from "./views";

const INDICES = [
  ["NDVI (vegetation)", "nir", "red"],
  ["MNDWI (water)", "green", "swir1"],
  ["NDBI (built-up land)", "swir1", "nir"],
] as const;

/** The indices that these bands allow, then the bands. */
export function formulasFor(bands: Band[]): { label: string; value: string }[] {
  const terms = bandTerms(bands);
  const indices = INDICES.filter(([, a, b]) => terms.includes(a) && terms.includes(b));
  return [
    ...indices.map(([label, a, b]) => ({ label, value: `(${a} - ${b}) / (${a} + ${b})` })),
    ...bands.map((band, n) => ({ label: `${n + 1} · ${bandLabel(band)}`, value: `${terms[n]}` })),
  ];
}

export function ThresholdEditor(inHand: InHand<ThresholdStep>) {
  const { step, before } = inHand;
  const layer = useLayerNamed(before.inputs)(step.layer ?? SCENE);
  const { table, error, busy } = useValues(inHand);
  const formulas = formulasFor(layer?.bands ?? []);
  const labels = useLabelOptions(step.label);
  const set = (changes: Partial<ThresholdStep>) => revise(inHand, changes);
  const whole = { low: null, high: null };
  const reversed = (step.low ?? -Infinity) > (step.high ?? Infinity);

  const end = (name: "low" | "high", label: string) => (
    <NumberInput
      size="xs"
      label={label}
      placeholder="No limit"
      hideControls
      allowedDecimalSeparators={[".", ","]}
      error={reversed && name === "high" && "This is below the lower end."}
      value={step[name] ?? ""}
      onValueChange={({ floatValue }, { source }) =>
        source === "event" && set({ [name]: floatValue ?? null })
      }
    />
  );
  return (
    <>
      <Group grow gap="xs">
        <LayerSelect
          label="Layer"
          value={layer}
          onChange={(source) => {
            const [[name], inputs] = withSources(before.inputs, [source]);
            const formula = formulasFor(source.bands)[0]?.value;
            revise(inHand, { layer: name, formula, ...whole }, inputs);
          }}
        />
        <Select
          size="xs"
          label="Value"
          placeholder="Your formula"
          data={formulas}
          value={formulas.find(({ value }) => value === step.formula)?.value ?? null}
          onChange={(formula) => formula && set({ formula, ...whole })}
        />
      </Group>
      <TextInput
        size="xs"
        label="Formula"
        spellCheck={false}
        value={step.formula}
        onChange={(event) => set({ formula: event.currentTarget.value })}
      />
      <AmongPicker value={step.among} onChange={(among) => set({ among })} />
      <ErrorNote error={error} />
      {table && <Histogram table={table} low={step.low} high={step.high} onChange={set} />}
      {!table && !error && <Skeleton h={130} />}
      <Hint>Drag a handle, or type a limit. The pixels that pass turn pink.</Hint>
      <Group grow gap="xs" align="flex-start">
        {end("low", "From")}
        {end("high", "To")}
      </Group>
      <Select
        size="xs"
        label="The pixels that pass"
        data={labels}
        value={step.label ?? SELECTED}
        onChange={(label) => label && set({ label })}
      />
      <Button
        disabled={!!error || reversed || (busy && !table)}
        onClick={() => {
          putStep(step);
          closeStep();
        }}
      >
        Apply
      </Button>
    </>
  );
}
