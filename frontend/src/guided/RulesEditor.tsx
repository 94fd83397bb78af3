import { Button, Group, MultiSelect, Select, Stack, Text, TextInput } from "@mantine/core";
import type { Source } from "../derived/recipe";
import { sourceOptions } from "../derived/sources";
import { ErrorNote } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { useLabelOptions } from "./labels";
import { AmongPicker, bandTerms, useLayerNamed, useLayers } from "./pickers";
import { closeStep, type InHand, putStep, revise } from "./screen";
import { layersOf, type Rule, type RulesStep, withSources } from "./steps";
import { followedBy, useView } from "./views";

// No class's name begins with a space.
const [LEAVE, FURTHER] = [" leave", " further"];
const MOST_TERMS = 24;

export function RulesEditor(inHand: InHand<RulesStep>) {
  const { step, before } = inHand;
  const all = useLayers();
  const layers = layersOf(step).map(useLayerNamed(before.inputs)).filter(Boolean) as Source[];
  const terms = bandTerms(layers.flatMap(({ bands }) => bands));
  const { error, busy } = useView("map", followedBy(before, step));
  return (
    <>
      <MultiSelect
        size="xs"
        label="Layers to test"
        data={sourceOptions(all)}
        value={layers.map(({ id }) => id)}
        onChange={(ids) => {
          const chosen = ids.flatMap((id) => all.filter((source) => source.id === id));
          const [names, inputs] = withSources(before.inputs, chosen);
          if (names.length) revise(inHand, { layers: names }, inputs);
        }}
      />
      <AmongPicker value={step.among} onChange={(among) => revise(inHand, { among })} />
      <Node rule={step.tree} path="1" onChange={(tree) => revise(inHand, { tree })} />
      <Hint>
        Compare {terms.slice(0, MOST_TERMS).join(", ")}
        {terms.length > MOST_TERMS && " and so on"}, or formulas of them. Join comparisons with
        “and” or “or”.
      </Hint>
      <ErrorNote error={error} />
      <Button
        disabled={!!error}
        loading={busy}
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

interface NodeProps {
  rule: Rule;
  /** Tells the tests apart for a screen reader: 1, then 1.1 and 1.2. */
  path: string;
  onChange: (rule: Rule) => void;
}

function Node({ rule, path, onChange }: NodeProps) {
  return (
    <Stack gap={4}>
      <TextInput
        size="xs"
        aria-label={`Test ${path}`}
        leftSection={<Text size="xs">If</Text>}
        spellCheck={false}
        value={rule.test}
        onChange={(event) => onChange({ ...rule, test: event.currentTarget.value })}
      />
      <Branch answer="yes" {...{ rule, path, onChange }} />
      <Branch answer="no" {...{ rule, path, onChange }} />
    </Stack>
  );
}

function Branch({ answer, rule, path, onChange }: NodeProps & { answer: "yes" | "no" }) {
  const next = rule[answer];
  const labels = useLabelOptions(typeof next === "string" ? next : undefined);
  const further = next && typeof next === "object" ? next : undefined;
  const word = answer === "yes" ? "Then" : "Else";
  function choose(value: string | null) {
    const leaf = value === LEAVE ? null : value;
    onChange({ ...rule, [answer]: value === FURTHER ? (further ?? { test: rule.test }) : leaf });
  }
  return (
    <Stack gap={4} className="rule-branch">
      <Group gap={6} wrap="nowrap">
        <Text size="xs" w={30} flex="none">
          {word}
        </Text>
        <Select
          size="xs"
          flex={1}
          aria-label={`${word}, after test ${path}`}
          data={[
            ...labels,
            { value: LEAVE, label: "Leave unassigned" },
            { value: FURTHER, label: "Another test" },
          ]}
          value={further ? FURTHER : ((next as string | null) ?? LEAVE)}
          onChange={choose}
        />
      </Group>
      {further && (
        <Node
          rule={further}
          path={`${path}.${answer === "yes" ? 1 : 2}`}
          onChange={(changed) => onChange({ ...rule, [answer]: changed })}
        />
      )}
    </Stack>
  );
}
