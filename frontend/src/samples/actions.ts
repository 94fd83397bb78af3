/** What tools, buttons and keys do to samples. */
import type { Geometry } from "geojson";
import { pickedOf } from "../api/pick";
import { undoCorner } from "../map/draw";
import { setLook } from "../map/Layers";
import { currentMap } from "../map/view";
import { getClasses } from "./classes";
import { differences, newKey, type SampleValue } from "./queue/changes";
import { getSets } from "./sets";
import { sampleQueue, usePicked, useSelection } from "./store";

/** Adds a sample of the active class to the active set, and returns its key. */
export function addSample(geometry: Geometry, picked = usePicked.getState()): string | undefined {
  const legendClass = pickedOf(getClasses(), picked.classId);
  const set = pickedOf(getSets(), picked.setId);
  if (!legendClass || !set) return undefined;
  const key = newKey();
  setLook("samples", { visible: true });
  sampleQueue().edit([[key, { geometry, class_id: legendClass.id, set_id: set.id, name: null }]]);
  return key;
}

export function changeSamples(keys: Iterable<string>, change: Partial<SampleValue>): void {
  const queue = sampleQueue();
  queue.edit(
    [...keys].flatMap((key): [string, SampleValue][] => {
      const sample = queue.samples.get(key);
      if (!sample) return [];
      const changed = { ...sample, ...change };
      return differences(sample, changed).length ? [[key, changed]] : [];
    }),
  );
}

export function select(keys: Iterable<string>): void {
  useSelection.setState({ keys: new Set(keys) });
}

export function deleteSelection(): void {
  if (undoCorner(currentMap())) return;
  sampleQueue().edit([...useSelection.getState().keys].map((key) => [key, null]));
}

export function pickClassAt(position: number): void {
  const legendClass = getClasses()[position];
  if (!legendClass) return;
  usePicked.setState({ classId: legendClass.id });
  changeSamples(useSelection.getState().keys, { class_id: legendClass.id });
}

export function undo(): void {
  if (!undoCorner(currentMap())) sampleQueue().undo();
}
