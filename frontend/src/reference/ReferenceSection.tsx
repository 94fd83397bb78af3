import { Button, FocusTrap, Group, Progress, Select, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type ComponentProps, useState } from "react";
import { inlineError } from "../api/cache";
import type { Result, Schemas } from "../api/types";
import { setParams, useParam } from "../app/address";
import { Fact } from "../assess/Headline";
import { canEdit } from "../team/rights";
import { Dialog } from "../ui/Dialog";
import { count, percent, plural } from "../ui/format";
import { ErrorNote } from "../ui/Notes";
import { Hint, Section } from "../ui/Section";
import { DesignDialog, METHODS } from "./DesignDialog";
import { Labelling } from "./labelling/LazyLabelling";
import { SampleMenu } from "./SampleMenu";
import { estimate, type ReferenceSample, useReferenceSample, useReferenceSamples } from "./samples";

export function ReferenceSection({ map }: { map: Result }) {
  const samples = useReferenceSamples().data ?? [];
  const sample = useReferenceSample();
  const [designing, setDesigning] = useState(false);
  const editing = canEdit();
  const design = () => setDesigning(true);
  return (
    <Section
      title="Reference sample"
      action={sample && <SampleMenu sample={sample} editing={editing} onDesign={design} />}
    >
      {samples.length > 1 && (
        <Select
          aria-label="Reference sample"
          data={samples.map(({ id, name }) => ({ value: id, label: name }))}
          value={sample?.id}
          onChange={(id) => setParams({ reference: id ?? undefined })}
        />
      )}
      {sample ? (
        <>
          <Status sample={sample} />
          {editing && <Actions key={`${sample.id} ${map.id}`} sample={sample} map={map} />}
          {editing && sample.map_id !== map.id && (
            <Button variant="light" onClick={design}>
              Design a sample of this map
            </Button>
          )}
        </>
      ) : (
        <>
          <Hint>
            For figures that you can publish, label points drawn at random. They give the whole
            map's accuracy, and areas with 95% intervals.
          </Hint>
          {editing && (
            <Button variant="light" onClick={design}>
              Design a reference sample
            </Button>
          )}
        </>
      )}
      {designing && (
        <DesignDialog map={map} earlier={samples.length} onClose={() => setDesigning(false)} />
      )}
    </Section>
  );
}

function Status({ sample: { design, progress, size } }: { sample: ReferenceSample }) {
  if (!design || !progress) return null;
  const parts = [
    ["labelled", progress.labelled, "forest"],
    ["unsure", progress.unsure, "gray"],
    ["to settle", progress.unsettled, "orange"],
  ] as const;
  return (
    <>
      <Hint>
        {METHODS[design.method].label}, {plural(size, "point")} of {design.map_name}.
      </Hint>
      <Progress.Root size="md">
        {parts.map(([name, points, colour]) => (
          <Progress.Section
            key={name}
            aria-label={name}
            value={(100 * points) / size}
            color={colour}
          />
        ))}
      </Progress.Root>
      <Text size="xs" className="numeric">
        {[...parts, ["to do", progress.unlabelled] as const]
          .filter(([name, points]) => points || name === "labelled")
          .map(([name, points]) => `${count(points)} ${name}`)
          .join(" · ")}
      </Text>
      <Team progress={progress} />
    </>
  );
}

function Team({ progress }: { progress: Schemas["LabelProgress"] }) {
  const { workloads, labelled_twice: twice, agreed } = progress;
  if (!workloads.length && !twice) return null;
  return (
    <div className="numeric">
      {workloads.map(({ user_id, name, done, assigned }) => (
        <Fact key={user_id} name={name} value={`${count(done)} of ${count(assigned)}`} />
      ))}
      {twice > 0 && (
        <Fact
          name="Agree when labelled twice"
          value={`${count(agreed)} of ${count(twice)} (${percent(agreed / twice)})`}
        />
      )}
    </div>
  );
}

function Actions({ sample, map }: { sample: ReferenceSample; map: Result }) {
  const estimating = useMutation({ mutationFn: () => estimate(sample, map.id), meta: inlineError });
  const screen = useParam("labelling");
  const { labelled = 0, unsure = 0, unsettled = 0 } = sample.progress ?? {};
  return (
    <>
      <Group grow gap="xs">
        <Button
          variant={sample.to_do ? "filled" : "default"}
          onClick={() => setParams({ labelling: "mine" })}
        >
          Label points
        </Button>
        <Button
          variant={sample.to_do ? "default" : "filled"}
          disabled={!labelled}
          title={labelled ? undefined : "Label some points first."}
          loading={estimating.isPending}
          onClick={() => estimating.mutate()}
        >
          Estimate
        </Button>
      </Group>
      {unsure + unsettled > 0 && (
        <Button variant="default" onClick={() => setParams({ labelling: "doubtful" })}>
          Settle {plural(unsure + unsettled, "doubtful point")}
        </Button>
      )}
      <ErrorNote error={estimating.error} />
      {screen && (
        <LabellingDialog
          sample={sample}
          settling={screen === "doubtful"}
          onEstimate={() => estimating.mutate()}
        />
      )}
    </>
  );
}

/** It covers the whole workspace, so that the map's classes cannot be seen. */
function LabellingDialog({
  sample,
  settling,
  onEstimate,
}: Required<ComponentProps<typeof Labelling>>) {
  const close = () => setParams({ labelling: undefined });
  return (
    <Dialog
      fullScreen
      closeOnEscape={false}
      title={`${sample.name}: ${settling ? "settle doubtful points" : "label the points"}`}
      closeButtonProps={{ "aria-label": "Back to the map" }}
      classNames={{ content: "labelling-dialog", body: "labelling-dialog-body" }}
      onClose={close}
    >
      <FocusTrap.InitialFocus />
      <Labelling
        sample={sample}
        settling={settling}
        onEstimate={() => {
          close();
          onEstimate();
        }}
      />
    </Dialog>
  );
}
