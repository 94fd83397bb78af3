import { Button, MultiSelect, Select } from "@mantine/core";
import { useState } from "react";
import { api, call } from "../api/client";
import type { Result } from "../api/types";
import { setParams } from "../app/address";
import { useClassMaps } from "../classify/results";
import { lastStep } from "../derived/lineage";
import { useScenes } from "../imagery/scenes";
import { followJob } from "../jobs/jobs";
import { setLook } from "../map/Layers";
import { FoldedSection } from "../ui/FoldedSection";
import { FormDialog } from "../ui/FormDialog";
import { Hint } from "../ui/Section";
import { showPanel } from "../workspace/frame";
import { inProject } from "../workspace/project";
import { earlierAndLater } from "./dates";

export const isChange = (classMap: Result) => lastStep(classMap)?.op === "change";

export function ChangeTools({ classMap }: { classMap: Result }) {
  return (
    <FoldedSection title="Change" inUse={isChange(classMap)}>
      <CompareDatesButton />
      {isChange(classMap) && (
        <Hint>
          This is a change map. For areas of change with intervals, draw a reference sample on it.
        </Hint>
      )}
    </FoldedSection>
  );
}

export function CompareDatesButton() {
  const maps = useClassMaps().filter((each) => !isChange(each));
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button variant="default" disabled={maps.length < 2} onClick={() => setOpen(true)}>
        Compare two dates
      </Button>
      {maps.length < 2 && <Hint>Classify scenes of two dates first.</Hint>}
      {open && <ChangeDialog maps={maps} onClose={() => setOpen(false)} />}
    </>
  );
}

function ChangeDialog({ maps, onClose }: { maps: Result[]; onClose: () => void }) {
  const [earlier, later] = earlierAndLater(maps, useScenes());
  const [beforeId, setBeforeId] = useState(earlier?.id ?? null);
  const [afterId, setAfterId] = useState(later?.id ?? null);
  const [chosen, setChosen] = useState<string[]>([]);
  const options = maps.map(({ id, name }) => ({ value: id, label: name }));
  const legends = maps.flatMap(({ id, legend }) =>
    id === beforeId || id === afterId ? (legend ?? []) : [],
  );
  const names = [...new Set(legends.map(({ name }) => name))];
  const focus = chosen.filter((name) => names.includes(name));

  async function compare() {
    if (!beforeId || !afterId || beforeId === afterId)
      throw new Error("Choose two different maps.");
    const body = { before_id: beforeId, after_id: afterId, focus };
    const job = await call(
      api.POST("/api/v1/projects/{project_id}/changes", { ...inProject(), body }),
    ).then(followJob);
    setParams({ map: job.results[0]?.id });
    setLook("map", { visible: true });
    showPanel("change");
  }

  return (
    <FormDialog title="Compare two dates" verb="Map change" onSubmit={compare} onClose={onClose}>
      <Select label="Earlier map" data={options} value={beforeId} onChange={setBeforeId} />
      <Select label="Later map" data={options} value={afterId} onChange={setAfterId} />
      <MultiSelect
        label="Loss and gain of"
        placeholder={focus.length ? undefined : "Every from-to pair"}
        data={names}
        value={focus}
        onChange={setChosen}
      />
      <Hint>
        {focus.length
          ? "The map gets four classes: loss, gain, and stable inside and outside. They suit a reference sample."
          : "The map gets a class for each pair that occurs. To estimate areas from a reference sample, choose a class, such as forest."}
      </Hint>
    </FormDialog>
  );
}
