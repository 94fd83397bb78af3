import { Button, Group, Stack, Text, UnstyledButton } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Route } from "lucide-react";
import { useState } from "react";
import { api, call } from "../api/client";
import { useClassMaps } from "../classify/results";
import type { Source } from "../derived/recipe";
import { useClassifiedImage } from "../derived/sources";
import { FoldedSection } from "../ui/FoldedSection";
import { plural } from "../ui/format";
import { Hint } from "../ui/Section";
import { inProject, refresh } from "../workspace/project";
import { PlainClusterDialog } from "./PlainClusterDialog";
import { useProcedures } from "./procedures";
import { openProcedure } from "./screen";
import { TransitionDialog } from "./TransitionDialog";

const minor = { size: "xs", variant: "default", fw: 500, px: 4 } as const;

export function GuidedSection() {
  const image = useClassifiedImage();
  const maps = useClassMaps();
  const procedures = useProcedures();
  const [dialog, setDialog] = useState<"cluster" | "transitions">();
  const close = () => setDialog(undefined);
  if (!image) return null;
  return (
    <FoldedSection title="Without training samples" inUse={procedures.length > 0}>
      <Hint>Build a map from thresholds, rule trees and clusters that you label.</Hint>
      <ProcedureList />
      <StartButton />
      <Group grow gap={6}>
        <Button {...minor} onClick={() => setDialog("cluster")}>
          Only cluster
        </Button>
        {maps.length > 1 && (
          <Button {...minor} onClick={() => setDialog("transitions")}>
            Correct dates
          </Button>
        )}
      </Group>
      {dialog === "cluster" && <PlainClusterDialog image={image} onClose={close} />}
      {dialog === "transitions" && <TransitionDialog onClose={close} />}
    </FoldedSection>
  );
}

export function StartButton() {
  const image = useClassifiedImage();
  const start = useMutation({
    async mutationFn({ name, binding }: Source) {
      const body = { name: `Guided map of ${name}`.slice(0, 200), inputs: { scene: binding } };
      const route = "/api/v1/projects/{project_id}/procedures";
      const made = await call(api.POST(route, { ...inProject(), body }));
      await refresh("procedures");
      openProcedure(made.id);
    },
  });
  if (!image) return <Hint>Add a scene in the Imagery step first.</Hint>;
  return (
    <Button
      size="xs"
      variant="light"
      leftSection={<Route size={14} />}
      loading={start.isPending}
      onClick={() => start.mutate(image)}
    >
      Start guided mapping
    </Button>
  );
}

export function ProcedureList() {
  const procedures = useProcedures();
  if (!procedures.length) return null;
  return (
    <Stack gap={1} mx={-6}>
      {procedures.toReversed().map(({ id, name, steps }) => (
        <UnstyledButton key={id} className="row" onClick={() => openProcedure(id)}>
          <Text span size="sm" fw={500} flex={1} truncate>
            {name}
          </Text>
          <Text span size="xs" c="dimmed" pr={4}>
            {plural(steps.length, "step")}
          </Text>
        </UnstyledButton>
      ))}
    </Stack>
  );
}
