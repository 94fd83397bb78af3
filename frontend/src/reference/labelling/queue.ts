/** Goes through points. A label shows at once, and is saved in order until the server answers. */
import { useEffect, useRef, useState } from "react";
import { all, api, call } from "../../api/client";
import { persistently } from "../../api/errors";
import type { Schemas } from "../../api/types";
import { showError } from "../../ui/notify";
import { inProject, useProjectQuery } from "../../workspace/project";
import { type ReferenceSample, refreshSamples, SAMPLE } from "../samples";

export type Point = Schemas["ReferencePoint"];
/** A null code is unsure. */
export interface Choice {
  code: number | null;
  note: string;
}

/** Outlives the screen, so that closing it loses nothing. */
let saving: Promise<unknown> = Promise.resolve();
let unsaved = 0;
const NEVER = new AbortController().signal;
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

export function usePoints({ id }: ReferenceSample, settling: boolean) {
  const which = settling ? "doubtful" : "mine";
  return useProjectQuery(["reference-points", id, which], {
    async queryFn() {
      await saving;
      return all((page) =>
        api.GET(`${SAMPLE}/points`, inProject({ sample_id: id }, { ...page, which } as const)),
      );
    },
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
}

function savedChoice({ labels }: Point, settling: boolean): Choice | undefined {
  const counting = labels.filter(({ source }) => (source === "settlement") === settling);
  return counting.find(({ source }) => source === "screen") ?? counting[0];
}

export function useQueue(sample: ReferenceSample, points: Point[], settling: boolean) {
  const [choices, setChoices] = useState(() => points.map((one) => savedChoice(one, settling)));
  const saved = useRef([...choices]);
  /** One past the last point is the closing page. */
  const [position, setPosition] = useState(() => nextOpen(choices, -1));
  const [waiting, setWaiting] = useState(0);
  useEffect(() => () => void saving.then(refreshSamples), []);

  function save(choice: Choice | undefined) {
    const at = position;
    const request = inProject({ sample_id: sample.id, number: (points[at] as Point).number });
    const route = `${SAMPLE}/points/{number}/${settling ? "settlement" : "label"}` as const;
    const send = () =>
      call(
        choice
          ? api.PUT(route, { ...request, body: { code: choice.code, note: choice.note } })
          : api.DELETE(`${SAMPLE}/points/{number}/label`, request),
      );
    setChoices((before) => before.with(at, choice));
    setWaiting((count) => count + 1);
    unsaved += 1;
    saving = saving.then(async () => {
      try {
        await persistently(send, NEVER);
        saved.current[at] = choice;
      } catch (error) {
        showError(error);
        setChoices((now) => (now[at] === choice ? now.with(at, saved.current[at]) : now));
      }
      unsaved -= 1;
      setWaiting((count) => count - 1);
    });
  }

  return {
    choices,
    position,
    waiting,
    save,
    goTo: (to: number) => setPosition(Math.max(0, Math.min(points.length, to))),
    /** Saves, and moves to the next point that has no label. */
    choose(choice: Choice) {
      save(choice);
      setPosition(nextOpen(choices.with(position, choice), position));
    },
  };
}

export function nextOpen(choices: (Choice | undefined)[], after: number): number {
  const later = choices.indexOf(undefined, after + 1);
  const found = later >= 0 ? later : choices.indexOf(undefined);
  return found >= 0 ? found : choices.length;
}
