import { Button, Stack, Text } from "@mantine/core";
import type L from "leaflet";
import { Trash2 } from "lucide-react";
import { useEffect } from "react";
import { drawShapes } from "../map/draw";
import { getClasses, useClasses } from "../samples/classes";
import { IconButton } from "../ui/IconButton";
import { Notes } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { ClassLabel } from "../ui/Swatch";
import { pickTool, useFrame } from "../workspace/frame";
import { ClassButtons, useColourOf } from "./labels";
import { getProcedure } from "./procedures";
import { closeStep, type InHand, putStep, useScreen } from "./screen";
import { type EditStep, UNASSIGNED } from "./steps";
import { followedBy, useView } from "./views";

export const PAINT = "guided-paint";
const ERASER = [{ label: UNASSIGNED, title: "Unassigned" }];

export function paintPolygons(map: L.Map): () => void {
  return drawShapes(map, "Polygon", (geometry) => {
    const { pen, place = -1, draft } = useScreen.getState();
    const step = draft?.step ?? getProcedure()?.steps[place];
    if (step?.kind !== "edit") return;
    const edit = { geometry: { ...geometry }, label: pen ?? getClasses()[0]?.name ?? UNASSIGNED };
    putStep({ kind: "edit", edits: [...(step.edits ?? []), edit] });
  });
}

export function HandEditor({ step, before }: InHand<EditStep>) {
  const [pen, classes, colourOf] = [useScreen((s) => s.pen), useClasses(), useColourOf()];
  const { notes } = useView("map", followedBy(before, step));
  const edits = step.edits ?? [];
  useEffect(() => {
    pickTool(PAINT);
    return () => {
      if (useFrame.getState().tool === PAINT) pickTool("select");
    };
  }, []);
  return (
    <>
      <Hint>Pick a class and draw on the map. A polygon replaces whatever class was there.</Hint>
      <ClassButtons
        others={ERASER}
        chosen={pen ?? classes[0]?.name ?? UNASSIGNED}
        onPick={(label) => {
          useScreen.setState({ pen: label ?? undefined });
          pickTool(PAINT);
        }}
      />
      <Notes notes={notes.filter((note) => note.includes("polygon"))} />
      <Stack gap={0} role="list" aria-label="Polygons" mah={300} style={{ overflowY: "auto" }}>
        {[...edits.entries()].reverse().map(([place, { label }]) => (
          <Text component="div" key={place} className="row" role="listitem" size="xs">
            <Text span inherit w={72} flex="none">
              Polygon {place + 1}
            </Text>
            <ClassLabel name={label} colour={colourOf(label)} />
            <IconButton
              className="row-action"
              ml="auto"
              icon={Trash2}
              label={`Remove polygon ${place + 1}`}
              onClick={() => putStep({ ...step, edits: edits.toSpliced(place, 1) })}
            />
          </Text>
        ))}
      </Stack>
      <Button onClick={closeStep}>Done</Button>
    </>
  );
}
