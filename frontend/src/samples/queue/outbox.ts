import { type Change, newKey, type Saved } from "./changes";

export interface Batch {
  name: string;
  changes: Change[];
}

/** Keeps each unsaved batch under a key of its own, so that two tabs never overwrite each other. */
export class Outbox {
  private clock = 0;

  constructor(
    private readonly storage: Storage,
    private readonly prefix: string,
  ) {}

  newBatch(changes: Change[]): Batch {
    this.clock = Math.max(Date.now(), this.clock + 1);
    return { name: `${this.prefix}${this.clock}-${newKey()}`, changes };
  }

  /** Stores a batch with the versions that it was made against; false if there is no room. */
  keep({ name, changes }: Batch, saved: ReadonlyMap<string, Saved>): boolean {
    const bases = changes.flatMap(({ key }) => (saved.has(key) ? [[key, saved.get(key)]] : []));
    try {
      this.storage.setItem(name, JSON.stringify({ changes, bases }));
      return true;
    } catch {
      return false;
    }
  }

  discard(batch: Batch): void {
    this.storage.removeItem(batch.name);
  }

  /** What earlier visits left unsaved, oldest first. */
  leftovers(): (Batch & { bases: [string, Saved][] })[] {
    return Array.from({ length: this.storage.length }, (_, index) => this.storage.key(index) ?? "")
      .filter((name) => name.startsWith(this.prefix))
      .sort()
      .map((name) => ({ name, ...JSON.parse(this.storage.getItem(name) as string) }));
  }
}
