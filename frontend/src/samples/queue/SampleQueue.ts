import { hasStatus, isTemporary, persistently } from "../../api/errors";
import { plural } from "../../ui/format";
import {
  type Change,
  type EditAnswer,
  type EditRequest,
  invert,
  reconcile,
  type SampleValue,
  type Saved,
  toRequest,
} from "./changes";
import type { Batch, Outbox } from "./outbox";

const BATCH_SIZE = 1000;

export interface SampleServer {
  /** All the samples, or those of these that are not deleted. */
  list: (ids?: number[]) => Promise<Saved[]>;
  edit: (request: EditRequest) => Promise<EditAnswer>;
}

interface Options {
  server: SampleServer;
  outbox: Outbox;
  signal: AbortSignal;
  onSaved: () => void;
  onProblem: (error: unknown) => void;
}

/**
 * A project's samples, and the one way to edit them. An edit shows at once, waits in the outbox
 * until the server has it, and can be undone. Its cost does not depend on how many samples there are.
 */
export class SampleQueue {
  /** What the user sees: the server's samples with the unsaved edits on top. */
  readonly samples = new Map<string, SampleValue>();
  /** The server is not answering; the queue keeps trying. */
  offline = false;

  private readonly saved = new Map<string, Saved>();
  private readonly keys = new Map<number, string>();
  private readonly counts = new Map<string, number>();
  private readonly listeners = new Set<(keys: string[]) => void>();
  private readonly pending: Batch[] = [];
  private readonly done: Change[][] = [];
  private readonly undone: Change[][] = [];
  private wantsList = false;
  private working?: Promise<void>;

  constructor(private readonly options: Options) {
    for (const { bases, ...batch } of options.outbox.leftovers()) {
      for (const [key, base] of bases) this.remember(key, base);
      this.pending.push(batch);
    }
    this.show([...this.unsaved().keys()]);
  }

  get canUndo(): boolean {
    return this.done.length > 0;
  }

  get canRedo(): boolean {
    return this.undone.length > 0;
  }

  get unsavedCount(): number {
    return this.pending.reduce((sum, batch) => sum + batch.changes.length, 0);
  }

  count(setId: number, classId: number): number {
    return this.counts.get(`${setId}/${classId}`) ?? 0;
  }

  /** The server's id of a sample, once it has one. */
  idOf(key: string): number | undefined {
    return this.saved.get(key)?.id;
  }

  keyOf(id: number): string {
    return this.keys.get(id) ?? String(id);
  }

  /** Calls the listener, with the keys of the samples that look different, whenever anything changes. */
  subscribe = (listener: (keys: string[]) => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Gives samples new values as one step of the history. Null deletes; a key from `newKey` creates. */
  edit(values: [key: string, value: SampleValue | null][]): void {
    const changes = values
      .map(([key, after]) => ({ key, before: this.samples.get(key) ?? null, after }))
      .filter(({ before, after }) => before !== after);
    if (!changes.length) return;
    this.done.push(changes);
    this.undone.length = 0;
    this.enqueue(changes);
  }

  undo(): void {
    this.reverse(this.done, this.undone);
  }

  redo(): void {
    this.reverse(this.undone, this.done);
  }

  /** Fetches all samples again: after an import, say. */
  reload(): Promise<void> {
    this.wantsList = true;
    return this.flush();
  }

  /** Resolves when the server has every edit. */
  flush(): Promise<void> {
    this.working ??= Promise.resolve().then(() => this.work());
    return this.working;
  }

  private reverse(from: Change[][], to: Change[][]): void {
    const changes = from.pop()?.map(invert);
    if (!changes) return;
    to.push(changes);
    this.enqueue(changes);
  }

  private enqueue(changes: Change[]): void {
    const { outbox, onProblem } = this.options;
    for (let start = 0; start < changes.length; start += BATCH_SIZE) {
      const batch = outbox.newBatch(changes.slice(start, start + BATCH_SIZE));
      this.pending.push(batch);
      if (!outbox.keep(batch, this.saved) && this.offline) {
        onProblem(
          "The browser has no room for more unsaved edits. Keep this page open until they are saved.",
        );
      }
    }
    this.show(changes.map((change) => change.key));
    void this.flush();
  }

  private async work(): Promise<void> {
    try {
      for (let [batch] = this.pending; batch || this.wantsList; [batch] = this.pending) {
        await (batch ? this.send(batch) : this.list());
      }
    } catch (error) {
      // Unsaved edits stay in the outbox for the next visit.
      this.options.onProblem(error);
    } finally {
      this.working = undefined;
    }
  }

  private ask<T>(request: () => Promise<T>): Promise<T> {
    return persistently(async () => {
      let offline = false;
      try {
        return await request();
      } catch (error) {
        offline = isTemporary(error);
        throw error;
      } finally {
        this.offline = offline;
        this.show([]);
      }
    }, this.options.signal);
  }

  private async send(batch: Batch): Promise<void> {
    const request = toRequest(batch.changes, this.saved);
    const touched = batch.changes.map((change) => change.key);
    try {
      const answer = await this.ask(() => this.options.server.edit(request));
      for (const [index, sample] of answer.created.entries()) {
        const key = request.create[index]?.client_key as string;
        // Listed already, if an earlier try got through unacknowledged.
        const twin = this.keyOf(sample.id);
        if (twin !== key && this.saved.delete(twin)) touched.push(twin);
        this.remember(key, sample);
      }
      for (const sample of answer.changed) this.remember(this.keyOf(sample.id), sample);
      for (const id of answer.deleted)
        this.remember(this.keyOf(id), { id, revision: 0, value: null });
      this.options.onSaved();
    } catch (error) {
      if (this.options.signal.aborted || hasStatus(error, 401)) throw error;
      if (await this.rebase(batch)) return;
      this.options.onProblem(error);
    }
    this.pending.shift();
    this.options.outbox.discard(batch);
    this.settle(touched);
  }

  /** Fits a refused batch to what the server holds now; false if that was not why it was refused. */
  private async rebase(batch: Batch): Promise<boolean> {
    const touched = batch.changes.map((change) => change.key);
    const current = await this.fetch(touched.flatMap((key) => this.idOf(key) ?? []));
    let moved = false;
    let conflicts = 0;
    batch.changes = batch.changes.filter((change) => {
      const base = this.saved.get(change.key);
      const now = current.get(change.key);
      if (!base || (now ? now.revision === base.revision : !base.value)) return true;
      moved = true;
      this.remember(change.key, now ?? { ...base, value: null });
      const verdict = reconcile(change, base.value, now?.value ?? null);
      if (verdict === "conflict") conflicts += 1;
      return verdict === "send";
    });
    if (conflicts) {
      this.options.onProblem(
        `Someone else changed ${plural(conflicts, "sample")} before your edit was saved. Their version is kept.`,
      );
    }
    this.settle(touched);
    return moved;
  }

  private async fetch(ids?: number[]): Promise<Map<string, Saved>> {
    const samples = await this.ask(() => this.options.server.list(ids));
    return new Map(samples.map((sample) => [this.keyOf(sample.id), sample]));
  }

  private async list(): Promise<void> {
    this.wantsList = false;
    const current = await this.fetch();
    const unsaved = this.unsaved();
    const changed = [...new Set([...this.saved.keys(), ...current.keys()])].filter((key) => {
      const [known, now] = [this.saved.get(key), current.get(key)];
      // An edited sample keeps its base, so that a conflict is noticed when the edit is sent.
      return !unsaved.has(key) && (now ? now.revision !== known?.revision : known?.value);
    });
    for (const key of changed) {
      this.remember(key, current.get(key) ?? { ...(this.saved.get(key) as Saved), value: null });
    }
    this.show(changed);
  }

  private remember(key: string, sample: Saved): void {
    this.saved.set(key, sample);
    this.keys.set(sample.id, key);
  }

  private unsaved(): Map<string, SampleValue | null> {
    return new Map(
      this.pending.flatMap(({ changes }) => changes.map(({ key, after }) => [key, after] as const)),
    );
  }

  /** The server's versions of these samples have moved: later edits of them start from there. */
  private settle(keys: string[]): void {
    const moved = new Set(keys);
    for (const batch of this.pending) {
      if (batch.changes.some(({ key }) => moved.has(key)))
        this.options.outbox.keep(batch, this.saved);
    }
    this.show(keys);
  }

  private show(keys: string[]): void {
    const unsaved = this.unsaved();
    for (const key of keys) {
      const value = unsaved.has(key) ? unsaved.get(key) : this.saved.get(key)?.value;
      this.tally(this.samples.get(key), -1);
      this.tally(value, 1);
      if (value) this.samples.set(key, value);
      else this.samples.delete(key);
    }
    for (const listener of this.listeners) listener(keys);
  }

  private tally(sample: SampleValue | null | undefined, by: number): void {
    if (!sample) return;
    const { set_id, class_id } = sample;
    this.counts.set(`${set_id}/${class_id}`, this.count(set_id, class_id) + by);
  }
}
