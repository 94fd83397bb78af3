import { Button, SegmentedControl, Select } from "@mantine/core";
import { useState } from "react";
import type { Result } from "../api/types";
import { setParams } from "../app/address";
import { ChangeSection } from "../change/ChangeSection";
import { isChange } from "../change/ChangeTools";
import { MapPicker, NeedsMap } from "../classify/MapPicker";
import { useClassMap } from "../classify/results";
import { ReferenceSection } from "../reference/ReferenceSection";
import { setOptions, useSets } from "../samples/sets";
import { canEdit } from "../team/rights";
import { ErrorNote, Note, Notes } from "../ui/Notes";
import { Hint, Section } from "../ui/Section";
import { assess, BASES, useAccuracy, useAttempts, useRatings } from "./accuracy";
import { ByClass, Headline } from "./Headline";

export function AssessStep() {
  const classMap = useClassMap();
  const [ratings, accuracy] = [useRatings(), useAccuracy()];
  if (!classMap) return <NeedsMap />;

  const designed = accuracy?.table.type === "estimate";
  return (
    <>
      <MapPicker shown={classMap} />
      {ratings.length > 1 && (
        <SegmentedControl
          size="xs"
          flex="none"
          aria-label="Basis"
          data={ratings.map(({ table }) => ({
            value: table.type,
            label: BASES[table.basis].label,
          }))}
          value={accuracy?.table.type}
          onChange={(basis) => setParams({ basis })}
        />
      )}
      {accuracy && <Headline table={accuracy.table} />}
      {designed && !accuracy.table.overall_interval && (
        <Note tone="warning">
          There are no intervals. “What the figures rest on”, below, says why.
        </Note>
      )}
      {accuracy?.result.stale && !classMap.stale && (
        <Note tone="warning">
          The {designed ? "labels" : "samples"} have changed since these figures were worked out.{" "}
          {designed ? "Estimate" : "Assess"} again.
        </Note>
      )}
      <ReferenceSection map={classMap} />
      {accuracy && <ByClass table={accuracy.table} />}
      {accuracy && (
        <Section title="What the figures rest on">
          <Hint>{accuracy.table.explanation}</Hint>
          <Notes notes={accuracy.table.notes} />
        </Section>
      )}
      {canEdit() && (
        <OnTestSamples
          classMap={classMap}
          again={ratings.some(({ table }) => table.type === "accuracy")}
        />
      )}
      <ChangeSection />
    </>
  );
}

function OnTestSamples({ classMap, again }: { classMap: Result; again: boolean }) {
  const mapId = classMap.id;
  const attempt = useAttempts((attempts) => attempts[mapId]);
  const testSets = useSets().filter((set) => set.purpose !== "training");
  const [setId, setSetId] = useState<number | null>(null);
  if (isChange(classMap) && !testSets.length) return null;
  return (
    <Section title="Quick check">
      <ErrorNote error={attempt?.error} tone={attempt?.unasked ? "info" : "error"} />
      {testSets.length > 1 && (
        <Select
          label="Test samples"
          placeholder="The project's test samples"
          allowDeselect
          data={setOptions(testSets)}
          value={setId}
          onChange={setSetId}
        />
      )}
      <Button
        variant="default"
        loading={attempt?.running}
        onClick={() =>
          assess(mapId, { sample_set_id: setId ?? undefined }).then(() =>
            setParams({ basis: "accuracy" }),
          )
        }
      >
        {again ? "Assess again" : "Assess the map"}
      </Button>
      {!attempt?.error && (
        <Hint>
          {testSets.length
            ? "On the project's test samples."
            : "By cross-validation. For a sterner test, add test samples in the Samples step."}
        </Hint>
      )}
    </Section>
  );
}
