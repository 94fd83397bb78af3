import { MultiSelect, Select } from "@mantine/core";
import { useClassifySettings } from "../classify/settings";
import { accepts, type Source } from "../derived/recipe";
import { sourceOptions, useSources } from "../derived/sources";
import type { Slot, Template } from "./templates";

/** The id of the source that the server has guessed. */
export function idOf({ scene_id, sample_set_id }: Template["guesses"][string][number]): string {
  return scene_id ? `scene${scene_id}` : `set${sample_set_id}`;
}

/** Everything in the project, and the area that was drawn in the Classify step. */
export function useSlotSources(): Source[] {
  const [sources, { area }] = [useSources(), useClassifySettings()];
  if (!area) return sources;
  const binding = { geometry: area } as Source["binding"];
  const name = "The area to classify";
  return [...sources, { id: "area", group: "Drawn", kind: "shapes", name, bands: [], binding }];
}

interface Props {
  slot: Slot;
  ids: string[];
  onChange: (ids: string[]) => void;
}

export function SlotPicker({ slot, ids, onChange }: Props) {
  const shared = {
    size: "xs",
    label: slot.title,
    description: slot.description || undefined,
    inputWrapperOrder: ["label", "input", "description"] as ["label", "input", "description"],
    placeholder: ids.length ? undefined : slot.optional ? "None: run without it" : "Choose",
    data: sourceOptions(useSlotSources().filter((source) => accepts(slot, source))),
    nothingFoundMessage:
      slot.suits === "test"
        ? "Add test samples in the Samples step."
        : "The project has nothing of this kind yet.",
  };
  return slot.many ? (
    <MultiSelect {...shared} value={ids} onChange={onChange} />
  ) : (
    <Select
      {...shared}
      clearable={slot.optional}
      value={ids[0] ?? null}
      onChange={(id) => onChange(id ? [id] : [])}
    />
  );
}
