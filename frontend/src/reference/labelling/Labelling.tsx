import "../../map/map.css";
import {
  Button,
  Group,
  Kbd,
  Progress,
  Stack,
  Text,
  TextInput,
  UnstyledButton,
} from "@mantine/core";
import { ChevronLeft, ChevronRight, CircleCheck, MapPin } from "lucide-react";
import { type PropsWithChildren, useRef, useState } from "react";
import { Empty } from "../../ui/Empty";
import { count, plural } from "../../ui/format";
import { IconButton } from "../../ui/IconButton";
import { Note } from "../../ui/Notes";
import { Pending } from "../../ui/Pending";
import { Hint } from "../../ui/Section";
import { ClassLabel } from "../../ui/Swatch";
import type { ReferenceSample } from "../samples";
import { CLASS_KEYS, useKeys } from "./keys";
import { nextOpen, type Point, usePoints, useQueue } from "./queue";
import { useLook, Views } from "./Views";

interface Props {
  sample: ReferenceSample;
  /** Goes through the doubtful points with everyone's labels, and decides them. */
  settling?: boolean;
  /** Offered after the last point, to those who may estimate. */
  onEstimate?: () => void;
}

export function Labelling({ sample, settling = false, onEstimate }: Props) {
  const query = usePoints(sample, settling);
  if (!query.data) return <Pending query={query} />;
  if (!query.data.length)
    return (
      <Empty icon={MapPin}>
        {settling ? "No point is in doubt." : "The points of this sample are with other people."}
      </Empty>
    );
  return <Screen {...{ sample, settling, onEstimate }} points={query.data} />;
}

function Screen({ sample, settling = false, onEstimate, points }: Props & { points: Point[] }) {
  const { choices, position, waiting, save, goTo, choose } = useQueue(sample, points, settling);
  const [point, choice] = [points[position], choices[position]];
  const [drafts, setDrafts] = useState<Record<number, string>>({});
  const noteInput = useRef<HTMLInputElement>(null);
  const note = drafts[position] ?? choice?.note ?? "";
  const done = choices.filter(Boolean).length;
  const options = [
    ...sample.classes.map((entry, index) => ({ ...entry, shortcut: CLASS_KEYS[index] })),
    { code: null, name: "Unsure", colour: "transparent", shortcut: "u" },
  ];
  const zoom = (by: number) => () => useLook.setState(({ closer }) => ({ closer: closer + by }));
  useKeys({
    ...Object.fromEntries(
      options.map(({ code, shortcut }) => [shortcut, point && (() => choose({ code, note }))]),
    ),
    n: () => noteInput.current?.focus(),
    arrowleft: () => goTo(position - 1),
    backspace: () => goTo(position - 1),
    arrowright: () => goTo(position + 1),
    delete: choice && !settling ? () => save(undefined) : undefined,
    " ": () => useLook.setState(({ outlined }) => ({ outlined: !outlined })),
    "+": zoom(1),
    "=": zoom(1),
    "-": zoom(-1),
  });

  return (
    <div className="labelling">
      <Stack className="labelling-choices" gap="sm">
        <Group justify="space-between" wrap="nowrap">
          <IconButton
            icon={ChevronLeft}
            label="Previous point"
            hint="←"
            disabled={!position}
            onClick={() => goTo(position - 1)}
          />
          <Text component="h2" fw={600} className="numeric" aria-live="polite">
            {point ? `Point ${point.number}` : "The end"}
          </Text>
          <IconButton
            icon={ChevronRight}
            label="Next point"
            hint="→"
            disabled={!point}
            onClick={() => goTo(position + 1)}
          />
        </Group>
        <Progress aria-label="Points done" value={(100 * done) / points.length} size="sm" />
        <Group justify="space-between" mt={-6} className="numeric">
          <Hint>
            {count(done)} of {count(points.length)} done
          </Hint>
          <Hint>{waiting ? `Saving ${plural(waiting, "label")}` : "Saved"}</Hint>
        </Group>
        {sample.instructions && <Note>{sample.instructions}</Note>}
        {point && settling && <Opinions point={point} sample={sample} />}
        {point && (
          <>
            <Stack gap={3} role="group" aria-label="Classes">
              {options.map(({ code, name, colour, shortcut }) => (
                <UnstyledButton
                  key={String(code)}
                  className="labelling-class"
                  aria-keyshortcuts={shortcut}
                  aria-pressed={choice?.code === code}
                  onClick={() => choose({ code, note })}
                >
                  <ClassLabel name={name} colour={colour} />
                  {shortcut && (
                    <Kbd size="xs" aria-hidden>
                      {shortcut.toUpperCase()}
                    </Kbd>
                  )}
                </UnstyledButton>
              ))}
            </Stack>
            <TextInput
              ref={noteInput}
              aria-label="Note"
              placeholder={choice ? "Note" : "Note, saved with the label"}
              maxLength={2000}
              rightSection={<Kbd size="xs">N</Kbd>}
              value={note}
              onChange={(event) => setDrafts({ ...drafts, [position]: event.target.value })}
              onKeyDown={(event) => {
                if (["Enter", "Escape"].includes(event.key)) event.currentTarget.blur();
              }}
              onBlur={() => choice && choice.note !== note && save({ code: choice.code, note })}
            />
          </>
        )}
        <Text size="xs" c="dimmed" lh={1.9} mt="auto">
          Label the outlined pixel. <Kbd size="xs">←</Kbd> <Kbd size="xs">→</Kbd> move,{" "}
          <Kbd size="xs">+</Kbd> <Kbd size="xs">−</Kbd> zoom, <Kbd size="xs">Space</Kbd> hides the
          outline
          {!settling && (
            <>
              , <Kbd size="xs">Delete</Kbd> clears the label
            </>
          )}
          .
        </Text>
      </Stack>
      {point ? (
        <Views point={point} next={points[position + 1]} sample={sample} />
      ) : (
        <Closing left={points.length - done} onResume={() => goTo(nextOpen(choices, -1))}>
          {onEstimate && (
            <Button disabled={waiting > 0} onClick={onEstimate}>
              Estimate the areas
            </Button>
          )}
        </Closing>
      )}
    </div>
  );
}

function Opinions({ point, sample }: { point: Point; sample: ReferenceSample }) {
  const given = point.labels.filter(({ source }) => source !== "settlement");
  return (
    <Stack component="section" aria-label="Labels given" gap={6} className="labelling-opinions">
      {given.map(({ author, source, code, note }) => {
        const entry = sample.classes.find((one) => one.code === code);
        return (
          <div key={`${author} ${source}`}>
            <Group justify="space-between" wrap="nowrap" fz="sm">
              <ClassLabel name={entry?.name ?? "Unsure"} colour={entry?.colour ?? "transparent"} />
              <Hint>{source === "file" ? `${author}'s file` : author}</Hint>
            </Group>
            {note && <Hint>{note}</Hint>}
          </div>
        );
      })}
    </Stack>
  );
}

function Closing({
  left,
  onResume,
  children,
}: PropsWithChildren<{ left: number; onResume: () => void }>) {
  return (
    <div className="labelling-closing">
      {left ? (
        <Empty icon={MapPin} action={<Button onClick={onResume}>Go to the first of them</Button>}>
          You passed over {plural(left, "point")}.
        </Empty>
      ) : (
        <Empty icon={CircleCheck} action={children}>
          All your points are done. Press ← to look over them.
        </Empty>
      )}
    </div>
  );
}
