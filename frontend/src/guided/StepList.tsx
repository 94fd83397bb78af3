import { Anchor, Button, SimpleGrid, Stack, Text, UnstyledButton } from "@mantine/core";
import { ChartColumn, GitFork, Pentagon, Shapes, Trash2 } from "lucide-react";
import type { AreasTable } from "../api/types";
import { IconButton } from "../ui/IconButton";
import { Note } from "../ui/Notes";
import { Hint, Section } from "../ui/Section";
import { bandTerms, useLayerNamed } from "./pickers";
import { change, type Procedure } from "./procedures";
import { openStep } from "./screen";
import { type ClusterStep, describe, MIXED, SCENE, SELECTED, type Step } from "./steps";
import { formulasFor } from "./ThresholdEditor";
import { useClusters } from "./views";

export function StepList({ procedure, areas }: { procedure: Procedure; areas?: AreasTable }) {
  const { steps, inputs, notes } = procedure;
  const bands = useLayerNamed(inputs)(SCENE)?.bands ?? [];
  const has = (mark: string) => areas?.classes.some(({ name, pixels }) => name === mark && pixels);
  const selected = has(SELECTED) ? "selected" : "unassigned";
  const among = has(SELECTED) || !has(MIXED) ? selected : "mixed";
  const formula = formulasFor(bands)[0]?.value ?? "band(1)";
  const add = (step: Step) => openStep(steps.length, { step, inputs });
  const adders = [
    {
      title: "Threshold",
      icon: ChartColumn,
      run: () =>
        add({ kind: "threshold", layer: SCENE, formula, among: selected, label: SELECTED }),
    },
    {
      title: among === "unassigned" ? "Cluster the rest" : `Cluster the ${among}`,
      icon: Shapes,
      run: () => add({ kind: "cluster", among, clusters: among === "unassigned" ? 50 : 30 }),
    },
    {
      title: "Rule tree",
      icon: GitFork,
      run: () => {
        const test = formula.includes("/") ? `${formula} > 0.5` : `${bandTerms(bands)[0]} > 0`;
        add({ kind: "rules", tree: { test }, among: selected });
      },
    },
    {
      title: "Correct by hand",
      icon: Pentagon,
      run: () =>
        steps.at(-1)?.kind === "edit" ? openStep(steps.length - 1) : add({ kind: "edit" }),
    },
  ];
  return (
    <Section title="Steps so far">
      {notes.length > 0 && (
        <Note tone="warning">
          {notes.join(" ")}{" "}
          <Anchor component="button" inherit fw={600} onClick={() => change({ notes: [] })}>
            Dismiss
          </Anchor>
        </Note>
      )}
      {!steps.length && (
        <Hint>
          Take out what a threshold finds well, such as water or forest, then cluster the rest. A
          step changes only pixels that have no class yet.
        </Hint>
      )}
      <Stack gap={1} mx={-6}>
        {[...steps.entries()].map(([place, step]) => (
          <div key={place} className="row">
            <UnstyledButton flex={1} miw={0} py={4} onClick={() => openStep(place)}>
              <Text size="sm" fw={500} truncate>
                {place + 1}. {describe(step).title}
              </Text>
              {step.kind === "cluster" ? (
                <ClusterDetail procedure={procedure} place={place} step={step} />
              ) : (
                <Hint>{describe(step).detail}</Hint>
              )}
            </UnstyledButton>
            <IconButton
              className="row-action"
              icon={Trash2}
              label={`Remove step ${place + 1}`}
              onClick={() => change({ steps: steps.toSpliced(place, 1) })}
            />
          </div>
        ))}
      </Stack>
      <SimpleGrid cols={2} spacing={6}>
        {adders.map(({ title, icon: Icon, run }) => (
          <Button
            key={title}
            size="xs"
            variant="default"
            fw={500}
            leftSection={<Icon size={14} />}
            onClick={run}
          >
            {title}
          </Button>
        ))}
      </SimpleGrid>
    </Section>
  );
}

/** From the clusters as they are now, which after a replay are not those that were labelled. */
function ClusterDetail(props: { procedure: Procedure; place: number; step: ClusterStep }) {
  const { procedure, place, step } = props;
  const before = { inputs: procedure.inputs, steps: procedure.steps.slice(0, place) };
  const { signatures, error } = useClusters({ step, before, isDraft: false });
  if (!signatures) return <Hint>{error ? "It cannot run" : "…"}</Hint>;
  return (
    <Hint>
      {describe({ ...step, signatures }).detail}
      {signatures.unchecked && (
        <Text span inherit fw={600} c="var(--mantine-color-orange-text)">
          {" "}
          · check the labels
        </Text>
      )}
    </Hint>
  );
}
