/** An edit to one sample, and what the server must be asked for it. */
import type { Geometry } from "geojson";

export interface SampleValue {
  geometry: Geometry;
  class_id: number;
  set_id: number;
  name: string | null;
}

/** A sample as the server last told of it; its value is null once deleted. */
export interface Saved {
  id: number;
  revision: number;
  value: SampleValue | null;
}

export interface Change {
  /** Names the sample in this page, also before the server has given it an id. */
  key: string;
  before: SampleValue | null;
  after: SampleValue | null;
}

/** Two people changed the same thing. `theirs` is what the server holds; null is deleted. */
export interface Conflict {
  key: string;
  mine: SampleValue | null;
  theirs: SampleValue | null;
}

export interface EditRequest {
  create: (SampleValue & { client_key: string })[];
  update: (Partial<SampleValue> & { id: number; revision: number })[];
  delete: { id: number; revision: number }[];
  restore: number[];
}

export interface EditAnswer {
  /** In the order asked. */
  created: Saved[];
  changed: Saved[];
  deleted: number[];
}

const FIELDS = ["geometry", "class_id", "set_id", "name"] as const;
type Field = (typeof FIELDS)[number];

export function differences(a: SampleValue, b: SampleValue): Field[] {
  return FIELDS.filter(
    (field) => a[field] !== b[field] && JSON.stringify(a[field]) !== JSON.stringify(b[field]),
  );
}

/** `current` with only what the change alters. */
export function applied(
  { before, after }: Change,
  current: SampleValue | null,
): SampleValue | null {
  if (!before || !after || !current) return after;
  const altered = differences(before, after).map((field) => [field, after[field]]);
  return { ...current, ...Object.fromEntries(altered) };
}

export function invert({ key, before, after }: Change): Change {
  return { key, before: after, after: before };
}

/** A random UUID; `crypto.randomUUID` is missing on plain HTTP. */
export function newKey(): string {
  const digit = () => (crypto.getRandomValues(new Uint8Array(1))[0] as number) % 16;
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replaceAll("x", () => digit().toString(16));
}

export function toRequest(changes: Change[], saved: ReadonlyMap<string, Saved>): EditRequest {
  const request: EditRequest = { create: [], update: [], delete: [], restore: [] };
  for (const { key, before, after } of changes) {
    const known = saved.get(key);
    if (!known) {
      if (after) request.create.push({ ...after, client_key: key });
      continue;
    }
    const { id, revision, value } = known;
    if (!value) {
      if (after) request.restore.push(id);
    } else if (!after) {
      request.delete.push({ id, revision });
    } else {
      const edited = differences(before ?? value, after).map((field) => [field, after[field]]);
      request.update.push({ id, revision, ...Object.fromEntries(edited) });
    }
  }
  return request;
}

/**
 * What becomes of a change made to `base` when the server turns out to hold `current`.
 * It is "done" if an earlier try got through, and in "conflict" if someone altered what it alters.
 */
export function reconcile(
  { before, after }: Change,
  base: SampleValue | null,
  current: SampleValue | null,
): "done" | "conflict" | "send" {
  if (!current) return !after ? "done" : before ? "conflict" : "send";
  if (!before || !base) return after ? "done" : "conflict";
  const theirs = differences(base, current);
  if (!after) return theirs.length ? "conflict" : "send";
  const mine = differences(before, after);
  const outstanding = differences(current, after).filter((field) => mine.includes(field));
  if (!outstanding.length) return "done";
  return outstanding.some((field) => theirs.includes(field)) ? "conflict" : "send";
}
