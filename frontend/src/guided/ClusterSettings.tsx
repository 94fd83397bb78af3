import { Button, Group, MultiSelect, NumberInput, Select } from "@mantine/core";
import { useOperations } from "../api/operations";
import type { Schema } from "../forms/fields";
import { ParameterForm } from "../forms/ParameterForm";
import { bandOptions } from "../imagery/bands";
import { Disclosure } from "../ui/Disclosure";
import { Hint } from "../ui/Section";
import { AmongPicker, LayerSelect, useLayerNamed } from "./pickers";
import { type InHand, putStep, revise } from "./screen";
import { type ClusterStep, SCENE, withSources } from "./steps";

const MOST_CLUSTERS = 250;
const METHODS = [
  { value: "isodata", label: "ISODATA" },
  { value: "kmeans", label: "k-means" },
] as const;

export function ClusterSettings(inHand: InHand<ClusterStep>) {
  const { step, before } = inHand;
  const layer = useLayerNamed(before.inputs)(step.layer ?? SCENE);
  const bands = layer?.bands ?? [];
  const set = (changes: Partial<ClusterStep>) => revise(inHand, changes);
  const operation = useOperations().find(({ name }) => name === "cluster");
  const { method, clusters, ...properties } = (operation?.parameters as Schema)?.properties ?? {};
  const position = (band: string | number) =>
    typeof band === "number"
      ? band
      : 1 + bands.findIndex(({ role, name }) => band === role || band === name);
  return (
    <>
      <AmongPicker value={step.among} onChange={(among) => set({ among })} />
      <LayerSelect
        label="Layer"
        value={layer}
        onChange={(source) => {
          const [[name], inputs] = withSources(before.inputs, [source]);
          revise(inHand, { layer: name, bands: [], signatures: null }, inputs);
        }}
      />
      <MultiSelect
        size="xs"
        label="Bands"
        placeholder={step.bands?.length ? undefined : "All"}
        data={bandOptions(bands)}
        value={step.bands?.map(position) ?? []}
        onChange={(chosen) => set({ bands: chosen, signatures: null })}
      />
      <Group grow gap="xs">
        <Select
          size="xs"
          label="Method"
          data={METHODS}
          value={step.method ?? "isodata"}
          onChange={(chosen) => chosen && set({ method: chosen })}
        />
        <NumberInput
          size="xs"
          label="Clusters, at most"
          min={2}
          max={MOST_CLUSTERS}
          allowDecimal={false}
          value={step.clusters}
          onChange={(count) => set({ clusters: Number(count) || undefined })}
        />
      </Group>
      {operation && (
        <Disclosure title="More parameters">
          <ParameterForm
            operation={{ ...operation, parameters: { ...operation.parameters, properties } }}
            bands={bands}
            values={step}
            onChange={set}
          />
        </Disclosure>
      )}
      {step.signatures && <Hint>The new clusters take the labels of the nearest old ones.</Hint>}
      <Button onClick={() => putStep(step)}>Find clusters</Button>
    </>
  );
}
