import { Group, Select } from "@mantine/core";
import type { Result } from "../api/types";
import { setParams } from "../app/address";
import { useResults } from "../classify/results";
import { bandOptions, presetsFor } from "../imagery/bands";
import { useScenes } from "../imagery/scenes";
import { LineageLink } from "../templates/LineageLink";
import { Disclosure } from "../ui/Disclosure";
import { plural, quantity } from "../ui/format";
import { ErrorNote, Note, Notes } from "../ui/Notes";
import { ClassKey } from "../ui/Swatch";
import { useResultTiles, useTooFarOut } from "./DerivedLayer";

/** A ref for what opens low in a long panel. */
export function scrollIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

/** How to read a layer on the map, and what the server had to say about it. */
export function ResultView({ result }: { result: Result }) {
  const { data: tiles, error } = useResultTiles(result);
  const tooFarOut = useTooFarOut(tiles);
  const bands = result.bands ?? [];
  const shown = tiles?.bands.join() ?? null;
  const options = [
    ...presetsFor(bands),
    ...bandOptions(bands).map(({ value, label }) => ({ value: `${value}`, label })),
  ];
  if (shown && !options.some(({ value }) => value === shown))
    options.unshift({ value: shown, label: `Bands ${tiles?.bands.join(", ")}` });
  return (
    <>
      {result.layer && bands.length > 1 && (
        <Select
          size="xs"
          label="Show"
          data={options}
          value={shown}
          onChange={(value) => setParams({ layerBands: value ?? undefined })}
        />
      )}
      {result.layer && tiles?.low.length === 1 && (
        <Group gap={8} wrap="nowrap" className="numeric" fz="xs">
          {quantity(tiles.low[0])}
          <span className="grey-ramp" role="img" aria-label="from black to white at" />
          {quantity(tiles.high[0])}
        </Group>
      )}
      {result.legend && <ClassKey legend={result.legend} />}
      {tooFarOut && <Note tone="warning">Zoom in to see the preview, or keep the layer.</Note>}
      <ErrorNote error={error} />
      <OwnNotes result={result} />
      {!result.live && <LineageLink resultId={result.id} />}
    </>
  );
}

/** A result repeats the notes of all that it was made from. Those stay folded away. */
function OwnNotes({ result }: { result: Result }) {
  const steps = result.recipe.steps.length;
  const earlier = [
    ...useScenes(),
    ...useResults().filter(({ recipe }) => recipe.steps.length < steps),
  ];
  const known = new Set(earlier.flatMap(({ notes }) => notes));
  const inherited = result.notes.filter((note) => known.has(note));
  return (
    <>
      <Notes notes={result.notes.filter((note) => !known.has(note))} />
      {inherited.length > 0 && (
        <Disclosure title={plural(inherited.length, "earlier note")}>
          <Notes notes={inherited} />
        </Disclosure>
      )}
    </>
  );
}
