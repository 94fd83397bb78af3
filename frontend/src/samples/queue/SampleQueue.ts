import { hasStatus, isTemporary, persistently } from "../../api/errors";
import {
  applied,
  type Change,
  type Conflict,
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

/** That a sample has reached this revision on the server. */
export interface News {
  id: number;
  revision: number;
  deleted: boolean;
}

interface Options {
  server: SampleServer;
  outbox: Outbox;
  signal: AbortSignal;
  /** Why the user may not edit, if so. */
  readOnly?: string;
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
  /** Edits that wait for the user to `resolve` them. Meanwhile the server's version shows. */
  readonly conflicts = new Map<string, Conflict>();

  private readonly saved = new Map<string, Saved>();
  private readonly keys = new Map<number, string>();
  private readonly counts = new Map<string, number>();
  private readonly listeners = new Set<(keys: string[]) => void>();
  private readonly pending: Batch[] = [];
  private readonly done: Change[][] = [];
  private readonly undone: Change[][] = [];
  /** Samples that someone else has changed, so that an undo could overwrite their work. */
  private readonly contested = new Set<string>();
  /** What samples held before someone else deleted them. */
  private readonly lastSeen = new Map<string, SampleValue>();
  private wantsList = false;
  private news: News[] = [];
  private received = 0;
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
    return this.pending.reduce((sum, batch) => sum + batch.changes.length, this.conflicts.size);
  }

  count(setId: number, classId: number): number {
    return this.counts.get(`${setId}/${classId}`) ?? 0;
  }

  /** The server's id of a sample, once it has one. */
  idOf(key: string): number | undefined {
    return this.saved.get(key)?.id;
  }

  revisionOf(key: string): number | undefined {
    return this.saved.get(key)?.revision;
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
    if (this.options.readOnly) {
      this.options.onProblem(this.options.readOnly);
      return;
    }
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

  /** Fetches those of these samples that are new to this page; true if there were any. */
  async catchUp(news: News[]): Promise<boolean> {
    const before = this.received;
    this.news.push(...news);
    if (news.length) await this.flush();
    return this.received > before;
  }

  resolve(keys: string[], keep: "mine" | "theirs"): void {
    const chosen = keys.flatMap((key) => this.conflicts.get(key) ?? []);
    for (const key of keys) this.conflicts.delete(key);
    if (keep === "mine") {
      // The server restores a sample as it was, so the edit is a second step.
      const revived = chosen.filter(({ key, mine }) => mine && !this.samples.has(key));
      this.edit(revived.map(({ key, mine }) => [key, this.lastSeen.get(key) ?? mine]));
      this.edit(chosen.map(({ key, mine }) => [key, mine]));
    }
    this.show([]);
    // News of these samples was passed over while the user chose.
    const ids = keys.flatMap((key) => this.idOf(key) ?? []);
    void this.catchUp(ids.map((id) => ({ id, revision: Infinity, deleted: false })));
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
    const uncontested = changes.flatMap((change) => {
      if (!this.contested.has(change.key)) return change;
      const theirs = this.samples.get(change.key) ?? null;
      const verdict = reconcile(change, change.before, theirs);
      const mine = applied(change, theirs);
      if (verdict === "conflict") this.conflicts.set(change.key, { key: change.key, mine, theirs });
      return verdict === "send" ? { key: change.key, before: theirs, after: mine } : [];
    });
    this.enqueue(uncontested);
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
      for (
        let [batch] = this.pending;
        batch || this.wantsList || this.news.length;
        [batch] = this.pending
      ) {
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
    const intended = this.unsaved();
    let moved = false;
    batch.changes = batch.changes.filter((change) => {
      const { key, before, after } = change;
      const [base, now] = [this.saved.get(key), current.get(key)];
      if (!base || (now ? now.revision === base.revision : !base.value)) return true;
      moved = true;
      this.receive(key, now);
      const [theirs, last] = [now?.value ?? null, intended.get(key) ?? null];
      const verdict = reconcile(change, base.value, theirs);
      // Edits that wait behind this one were made against the same old version.
      const later = { key, before: after, after: last };
      const expected = verdict === "done" ? after : base.value;
      const laterClashes = last !== after && reconcile(later, expected, theirs) === "conflict";
      if (verdict !== "conflict" && !laterClashes) return verdict === "send";
      this.conflicts.set(key, { key, theirs, mine: applied({ key, before, after: last }, theirs) });
      return false;
    });
    for (const waiting of this.pending) {
      const rest = waiting.changes.filter(({ key }) => !this.conflicts.has(key));
      if (waiting === batch || rest.length === waiting.changes.length) continue;
      waiting.changes = rest;
      this.options.outbox.keep(waiting, this.saved);
    }
    this.settle(touched);
    return moved;
  }

  private async fetch(ids?: number[]): Promise<Map<string, Saved>> {
    const samples = await this.ask(() => this.options.server.list(ids));
    return new Map(samples.map((sample) => [this.keyOf(sample.id), sample]));
  }

  /** Fetches every sample if that is wanted, and otherwise those of the news. */
  private async list(): Promise<void> {
    const whole = this.wantsList;
    // Looked at only now, when the answers to this page's own edits are in.
    const ids = this.news.splice(0).flatMap(({ id, revision, deleted }) => {
      const known = this.saved.get(this.keyOf(id));
      return (deleted ? known?.value : !known?.value || known.revision < revision) ? id : [];
    });
    this.wantsList = false;
    if (!whole && !ids.length) return;
    const current = await this.fetch(whole ? undefined : ids);
    const asked = whole ? this.saved.keys() : ids.map((id) => this.keyOf(id));
    const unsaved = this.unsaved();
    const changed = [...new Set([...asked, ...current.keys()])].filter((key) => {
      const [known, now] = [this.saved.get(key), current.get(key)];
      // An edited sample keeps its base, so that a conflict is noticed when the edit is sent.
      const held = unsaved.has(key) || this.conflicts.has(key);
      return !held && (now ? now.revision !== known?.revision : known?.value);
    });
    for (const key of changed) this.receive(key, current.get(key));
    this.show(changed);
  }

  /** Takes the server's version of a sample; none if it is deleted. */
  private receive(key: string, now: Saved | undefined): void {
    const known = this.saved.get(key) as Saved;
    if (known) this.contested.add(key);
    if (!now && known.value) this.lastSeen.set(key, known.value);
    this.remember(key, now ?? { ...known, value: null });
    this.received += 1;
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
