import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ApiError, RETRY_MS } from "../../api/errors";
import type { EditRequest, SampleValue, Saved } from "./changes";
import { Outbox } from "./outbox";
import { SampleQueue } from "./SampleQueue";

/** Keeps the API's promises: edits are atomic, a client key creates once, stale revisions are refused. */
class FakeServer {
  link: "up" | "down" | "losing answers" = "up";
  rows = new Map<number, Saved>();
  private readonly deleted = new Map<number, SampleValue | null>();
  private readonly clientKeys = new Map<string, number>();

  values() {
    return [...this.rows.values()].flatMap((row) => row.value ?? []);
  }

  write(id: number, value: SampleValue | null): Saved {
    const row = { id, value, revision: (this.rows.get(id)?.revision ?? 0) + 1 };
    this.rows.set(id, row);
    return row;
  }

  listed = 0;

  list = async (ids?: number[]) => {
    if (this.link !== "up") throw new ApiError(0, {});
    const rows = [...this.rows.values()].filter(
      (row) => row.value && (ids?.includes(row.id) ?? true),
    );
    this.listed += rows.length;
    return rows;
  };

  edit = async (request: EditRequest) => {
    if (this.link === "down") throw new ApiError(0, {});
    const row = (id: number) => this.rows.get(id) as Saved;
    if (request.create.some(({ class_id }) => class_id > 9))
      throw new ApiError(422, { detail: "No such class." });
    if (
      [...request.update, ...request.delete].some(
        ({ id, revision }) => row(id).revision !== revision,
      )
    )
      throw new ApiError(409, {});
    const answer = {
      created: request.create.map(({ client_key, ...value }) => {
        if (!this.clientKeys.has(client_key))
          this.clientKeys.set(client_key, this.write(this.rows.size + 1, value).id);
        return row(this.clientKeys.get(client_key) as number);
      }),
      changed: [
        ...request.update.map(({ id, revision: _, ...fields }) =>
          this.write(id, { ...(row(id).value as SampleValue), ...fields }),
        ),
        ...request.restore.map((id) => this.write(id, this.deleted.get(id) ?? null)),
      ],
      deleted: request.delete.map(({ id }) => {
        this.deleted.set(id, row(id).value);
        return this.write(id, null).id;
      }),
    };
    if (this.link === "losing answers") throw new ApiError(0, {});
    return answer;
  };
}

let server: FakeServer;
let stored: Map<string, string>;
let problems: string[];

/** A page load. Closing it stops its queue, as closing a tab would. */
function visit() {
  const storage = {
    get length() {
      return stored.size;
    },
    key: (index: number) => [...stored.keys()][index],
    getItem: (name: string) => stored.get(name),
    setItem: (name: string, value: string) => stored.set(name, value),
    removeItem: (name: string) => stored.delete(name),
  } as unknown as Storage;
  const page = new AbortController();
  const queue = new SampleQueue({
    server,
    outbox: new Outbox(storage, "edits/"),
    signal: page.signal,
    onSaved: () => {},
    onProblem: (problem) => page.signal.aborted || problems.push(String(problem)),
  });
  void queue.reload();
  return { queue, close: () => page.abort() };
}

const wait = () => vi.advanceTimersByTimeAsync(RETRY_MS * 2);

function point(x: number, fields: Partial<SampleValue> = {}): SampleValue {
  return {
    geometry: { type: "Point", coordinates: [x, 0] },
    class_id: 1,
    set_id: 1,
    name: "",
    ...fields,
  };
}

beforeEach(() => {
  vi.useFakeTimers();
  server = new FakeServer();
  stored = new Map();
  problems = [];
});

afterEach(() => vi.useRealTimers());

test("an edit shows at once, and leaves the outbox when it is saved", async () => {
  const { queue } = visit();
  queue.edit([["a", point(1)]]);
  expect([queue.count(1, 1), queue.unsavedCount, stored.size]).toEqual([1, 1, 1]);
  await queue.flush();
  expect([queue.count(1, 1), queue.unsavedCount, stored.size]).toEqual([1, 0, 0]);
  expect(server.values()).toEqual([point(1)]);
});

test("undo and redo walk through every state, and keep the sample's identity", async () => {
  const { queue } = visit();
  const states = [[], [point(1)], [point(2, { class_id: 2 })], []];
  for (const [value] of states.slice(1)) queue.edit([["a", value ?? null]]);
  for (const [move, expected] of [
    ["undo", states.slice(0, -1).reverse()],
    ["redo", states.slice(1)],
  ] as const) {
    for (const state of expected) {
      queue[move]();
      await queue.flush();
      expect(server.values()).toEqual(state);
      expect([...queue.samples.values()]).toEqual(state);
    }
  }
  expect(server.rows.size).toBe(1);
  expect(problems).toEqual([]);
});

test.each(["down", "losing answers"] as const)(
  "edits made with the link %s are saved once after a reload",
  async (link) => {
    server.write(1, point(1));
    server.write(2, point(2));
    const first = visit();
    await wait();
    server.link = link;
    first.queue.edit([
      ["new", point(3)],
      ["1", point(10)],
      ["2", null],
    ]);
    first.queue.edit([["new", point(4)]]);
    await vi.advanceTimersByTimeAsync(1);
    expect([first.queue.offline, first.queue.unsavedCount]).toEqual([true, 4]);
    first.close();

    server.link = "up";
    const { queue } = visit();
    expect(queue.samples.get("new")).toEqual(point(4));
    await wait();
    expect(server.values()).toEqual([point(10), point(4)]);
    expect([queue.samples.size, queue.count(1, 1), stored.size, problems]).toEqual([2, 2, 0, []]);
  },
);

test("two people's edits of different fields both hold", async () => {
  server.write(1, point(1));
  const { queue } = visit();
  await wait();
  server.write(1, point(1, { name: "theirs" }));
  queue.edit([["1", point(2)]]);
  await wait();
  expect(server.values()).toEqual([point(2, { name: "theirs" })]);
  expect(problems).toEqual([]);
});

test("an edit never overwrites someone else's, and the rest of its batch is saved", async () => {
  server.write(1, point(1));
  const { queue } = visit();
  await wait();
  server.write(1, point(5));
  queue.edit([
    ["1", point(2)],
    ["new", point(3)],
  ]);
  await wait();
  expect(server.values()).toEqual([point(5), point(3)]);
  expect(queue.samples.get("1")).toEqual(point(5));
  expect([...queue.conflicts.values()]).toEqual([{ key: "1", mine: point(2), theirs: point(5) }]);
});

test.each([
  ["mine", point(5, { name: "theirs" }), point(3), [point(3, { name: "theirs" })]],
  ["theirs", point(5), point(3), [point(5)]],
  ["mine", null, point(3), [point(3)]],
  ["theirs", null, point(3), []],
  ["mine", point(5), null, []],
] as const)("keeping %s settles a conflict of several edits", async (keep, theirs, mine, kept) => {
  server.write(1, point(1));
  const { queue } = visit();
  await wait();
  const [update, deletion] = theirs
    ? [[{ id: 1, revision: 1, ...theirs }], []]
    : [[], [{ id: 1, revision: 1 }]];
  await server.edit({ create: [], update, delete: deletion, restore: [] });
  queue.edit([["1", point(1, { class_id: 2 })]]);
  queue.edit([["1", mine]]);
  await wait();
  expect([server.values(), queue.unsavedCount]).toEqual([theirs ? [theirs] : [], 1]);
  queue.resolve(["1"], keep);
  await wait();
  expect([server.values(), [...queue.samples.values()]]).toEqual([kept, kept]);
  expect([queue.unsavedCount, stored.size, problems]).toEqual([0, 0, []]);
});

test("catching up fetches only what others did", async () => {
  for (let id = 1; id <= 3; id++) server.write(id, point(id));
  const { queue } = visit();
  await wait();
  queue.edit([["1", point(10)]]);
  await wait();
  const news = () => [...server.rows.values()].map((row) => ({ ...row, deleted: !row.value }));
  expect(await queue.catchUp(news())).toBe(false);
  server.write(2, null);
  server.write(4, point(4));
  expect(await queue.catchUp(news())).toBe(true);
  expect([[...queue.samples.values()], server.listed]).toEqual([server.values(), 4]);
});

test("an undo does not overwrite what someone else has done since", async () => {
  server.write(1, point(1));
  const { queue } = visit();
  await wait();
  queue.edit([["1", point(2)]]);
  await wait();
  await queue.catchUp([{ ...server.write(1, point(5)), deleted: false }]);
  queue.undo();
  await wait();
  expect([server.values(), queue.conflicts.get("1")?.mine]).toEqual([[point(5)], point(1)]);
});

test("a conflict fetches only the samples of its own batch", async () => {
  for (let id = 1; id <= 500; id++) server.write(id, point(id));
  const { queue } = visit();
  await wait();
  server.write(7, point(0));
  queue.edit([["7", point(1)]]);
  await wait();
  expect([server.listed, queue.samples.get("7")]).toEqual([501, point(0)]);
});

test("a refused edit is taken back with the reason, and later ones go through", async () => {
  const { queue } = visit();
  queue.edit([["a", point(1, { class_id: 10 })]]);
  queue.edit([["b", point(2)]]);
  await wait();
  expect([...queue.samples.keys()]).toEqual(["b"]);
  expect(problems).toEqual([expect.stringContaining("No such class.")]);
});

test("neither an edit nor a reload announces samples that did not change", async () => {
  for (let id = 1; id <= 500; id++) server.write(id, point(id));
  const { queue } = visit();
  await wait();
  const announced = new Set<string>();
  queue.subscribe((keys) => {
    for (const key of keys) announced.add(key);
  });
  queue.edit([["7", null]]);
  server.write(9, point(0));
  await queue.reload();
  expect([...announced]).toEqual(["7", "9"]);
});
