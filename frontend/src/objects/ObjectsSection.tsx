import { Anchor, Button, Group, Select, Switch } from "@mantine/core";
import { Pencil, Puzzle } from "lucide-react";
import { useEffect, useState } from "react";
import type { Result } from "../api/types";
import { ResultDialog } from "../derived/ResultDialog";
import { useClassifiedImage } from "../derived/sources";
import { useActiveClass, useClasses } from "../samples/classes";
import { usePicked } from "../samples/store";
import { FoldedSection } from "../ui/FoldedSection";
import { IconButton } from "../ui/IconButton";
import { Note } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { pickTool, useFrame } from "../workspace/frame";
import { ExportButton } from "./ExportButton";
import { ObjectClassifier } from "./ObjectClassifier";
import { useTooFarForOutlines } from "./OutlineLayer";
import { SegmentForm, useSegmentOperation } from "./SegmentForm";
import {
  showOutlines,
  useSegmentations,
  useSegmentChoice,
  useSegments,
  useTrial,
} from "./segments";

const look = { size: "xs", variant: "default", fw: 500 };
const openForm = () => useTrial.setState({ open: true });

export function ObjectsSection() {
  const image = useClassifiedImage();
  const operation = useSegmentOperation();
  const segments = useSegments();
  const trying = useTrial((trial) => trial.open);
  useEffect(() => () => useTrial.setState({ open: false }), []);
  if (!image || !operation) return null;
  const again = (
    <Anchor component="button" size="xs" onClick={openForm}>
      Segment again
    </Anchor>
  );
  return (
    <FoldedSection title="Objects" inUse={!!segments} action={segments && !trying && again}>
      {trying ? (
        <SegmentForm image={image} operation={operation} />
      ) : segments ? (
        <>
          <SegmentPicker segments={segments} />
          <SampleButton />
          <ObjectClassifier segments={segments} />
          <ExportButton segments={segments} />
        </>
      ) : (
        <>
          <Hint>Divide the image into patches of like pixels, and classify each as a whole.</Hint>
          <Button {...look} leftSection={<Puzzle size={14} />} onClick={openForm}>
            Segment the image
          </Button>
        </>
      )}
    </FoldedSection>
  );
}

function SegmentPicker({ segments }: { segments: Result }) {
  const all = useSegmentations();
  const { outlined } = useSegmentChoice();
  const tooFar = useTooFarForOutlines();
  const [editing, setEditing] = useState(false);
  return (
    <>
      <Group gap={4} wrap="nowrap">
        <Select
          flex={1}
          aria-label="Segmentation"
          data={all.map(({ id, name }) => ({ value: id, label: name }))}
          value={segments.id}
          onChange={(id) => {
            useSegmentChoice.setState({ id: id ?? segments.id });
            showOutlines(true);
          }}
        />
        <IconButton
          icon={Pencil}
          label={`Edit ${segments.name}`}
          onClick={() => setEditing(true)}
        />
      </Group>
      <Switch
        size="xs"
        label="Show outlines"
        checked={outlined}
        onChange={(event) => showOutlines(event.currentTarget.checked)}
      />
      {tooFar && <Note>Zoom in to see the outlines.</Note>}
      {editing && <ResultDialog result={segments} onClose={() => setEditing(false)} />}
    </>
  );
}

function SampleButton() {
  const classes = useClasses();
  const active = useActiveClass();
  const picking = useFrame((frame) => frame.tool === "segment");
  if (!active)
    return <Hint>Add classes in the Samples step, and a click makes a segment a sample.</Hint>;
  return (
    <Group gap={6} wrap="nowrap">
      <Button
        {...look}
        flex="none"
        px={8}
        variant={picking ? "filled" : "default"}
        aria-pressed={picking}
        leftSection={<Puzzle size={14} />}
        onClick={() => pickTool(picking ? "select" : "segment")}
      >
        Pick samples
      </Button>
      <Select
        size="xs"
        aria-label="Class of picked segments"
        data={classes.map(({ id, name }) => ({ value: id, label: name }))}
        value={active.id}
        onChange={(classId) => classId && usePicked.setState({ classId })}
      />
    </Group>
  );
}
