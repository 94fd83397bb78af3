import { Button, Group } from "@mantine/core";
import { useState } from "react";
import { Section } from "../ui/Section";
import { showPanel } from "../workspace/frame";
import { useFilledSet } from "./questions";
import { SplitDialog } from "./SplitDialog";

const look = { size: "xs", variant: "default", fw: 500, px: 6, flex: "auto" };

export function ReviewSection() {
  const set = useFilledSet();
  const [splitting, setSplitting] = useState(false);
  if (!set) return null;
  return (
    <Section title="Know the samples">
      <Group gap={6} wrap="nowrap">
        <Button {...look} onClick={() => showPanel("samples")}>
          List
        </Button>
        <Button {...look} onClick={() => showPanel("signatures")}>
          Signatures
        </Button>
        {set.purpose === "training" && (
          <Button {...look} onClick={() => setSplitting(true)}>
            Split for testing
          </Button>
        )}
      </Group>
      {splitting && <SplitDialog onClose={() => setSplitting(false)} />}
    </Section>
  );
}
