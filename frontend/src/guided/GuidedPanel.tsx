import "./guided.css";
import { Group, Loader, Progress, Stack, Text, Tooltip } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { ArrowLeft, Pencil, Redo2, Route, Undo2 } from "lucide-react";
import { useEffect, useState } from "react";
import type { AreasTable } from "../api/types";
import { useResults } from "../classify/results";
import { getScene, showScene, zoomToScene } from "../imagery/scenes";
import { setLook } from "../map/Layers";
import { useClasses } from "../samples/classes";
import { Empty } from "../ui/Empty";
import { percent } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { ErrorNote } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { refresh } from "../workspace/project";
import { ClusterLabeller } from "./ClusterLabeller";
import { ClusterSettings } from "./ClusterSettings";
import { RenameDialog } from "./dialogs";
import { Finish } from "./Finish";
import { ProcedureList, StartButton } from "./GuidedSection";
import { HandEditor } from "./HandEditor";
import { AddClass, useColourOf } from "./labels";
import { type Procedure, travel, useHistory, useIsSaving, useProcedure } from "./procedures";
import { RulesEditor } from "./RulesEditor";
import { StepList } from "./StepList";
import { closeStep, type InHand, useInHand, useScreen } from "./screen";
import { describe, OPEN, SCENE, UNASSIGNED } from "./steps";
import { ThresholdEditor } from "./ThresholdEditor";
import { useView } from "./views";

export function GuidedPanel() {
  const procedure = useProcedure();
  return (
    <div className="guided">
      {procedure ? (
        <Open key={procedure.id} procedure={procedure} />
      ) : (
        <>
          <Empty icon={Route} action={<StartButton />}>
            Make a map without training samples, from thresholds, rules and labelled clusters.
          </Empty>
          <ProcedureList />
        </>
      )}
    </div>
  );
}

/** Puts the procedure's scene on the map, with no finished map over it. */
function useStage({ inputs }: Procedure): void {
  const { scene_id, result_id } = inputs[SCENE] ?? {};
  const derivedFrom = useResults().find(({ id }) => id === result_id)?.scene_ids[0];
  const sceneId = scene_id ?? derivedFrom;
  useEffect(() => {
    const shown = getScene();
    if (!sceneId || !shown || shown.id === sceneId) return;
    showScene(sceneId);
    if (getScene()?.bounds.join() !== shown.bounds.join()) zoomToScene();
  }, [sceneId]);
  useEffect(() => {
    setLook("map", { visible: false });
    return () => setLook("map", { visible: true });
  }, []);
}

function Open({ procedure }: { procedure: Procedure }) {
  const inHand = useInHand(procedure);
  const place = useScreen((screen) => screen.place) ?? 0;
  const { past, future } = useHistory(procedure.id);
  const { table, error, busy } = useView("map", procedure);
  const [renaming, setRenaming] = useState(false);
  const saving = useIsSaving();
  const classes = useClasses();
  useStage(procedure);
  useWindowEvent("beforeunload", (event) => saving && event.preventDefault());
  // biome-ignore lint/correctness/useExhaustiveDependencies: the steps follow a renamed class
  useEffect(() => void refresh("procedures"), [classes]);

  const title = inHand && describe(inHand.step).title.replace(/:.*/, "");
  return (
    <>
      <Group gap={2} wrap="nowrap">
        {inHand && (
          <IconButton icon={ArrowLeft} label="Back to the steps" ml={-6} onClick={closeStep} />
        )}
        <Text size="sm" fw={600} flex={1} truncate>
          {inHand ? `${place + 1}. ${title}` : procedure.name}
        </Text>
        {!inHand && (
          <IconButton icon={Pencil} label="Edit procedure" onClick={() => setRenaming(true)} />
        )}
        <IconButton
          icon={Undo2}
          label="Undo the last change"
          disabled={!past.length}
          onClick={() => travel("past")}
        />
        <IconButton
          icon={Redo2}
          label="Redo the change"
          disabled={!future.length}
          onClick={() => travel("future")}
        />
      </Group>
      <Shares areas={table} busy={busy || saving} />
      {!classes.length && <Hint>First name the classes of the map.</Hint>}
      {inHand ? (
        <Editor key={place} {...inHand} />
      ) : (
        <>
          <AddClass />
          <ErrorNote error={error} />
          <StepList procedure={procedure} areas={table} />
          <Finish procedure={procedure} open={!table || openShare(table) > 0} />
        </>
      )}
      {renaming && <RenameDialog procedure={procedure} onClose={() => setRenaming(false)} />}
    </>
  );
}

function Editor({ step, ...rest }: InHand) {
  switch (step.kind) {
    case "threshold":
      return <ThresholdEditor step={step} {...rest} />;
    case "rules":
      return <RulesEditor step={step} {...rest} />;
    case "edit":
      return <HandEditor step={step} {...rest} />;
    case "cluster":
      return rest.isDraft ? (
        <ClusterSettings step={step} {...rest} />
      ) : (
        <ClusterLabeller step={step} {...rest} />
      );
  }
}

function openShare({ classes }: AreasTable): number {
  return classes.reduce((sum, { name, share }) => sum + (OPEN.includes(name) ? share : 0), 0);
}

function Shares({ areas, busy }: { areas?: AreasTable; busy: boolean }) {
  const colourOf = useColourOf();
  const parts = areas?.classes.filter(({ name, pixels }) => pixels && name !== UNASSIGNED) ?? [];
  const marked = parts.filter(({ name }) => OPEN.includes(name));
  const among = marked.map(({ name, share }) => `${percent(share)} ${name.slice(1, -1)}`);
  return (
    <Stack gap={4}>
      <Progress.Root size="lg" aria-hidden>
        {[...parts.filter((part) => !marked.includes(part)), ...marked].map(({ name, share }) => (
          <Tooltip key={name} label={`${name}: ${percent(share)}`}>
            <Progress.Section value={100 * share} color={colourOf(name)} />
          </Tooltip>
        ))}
      </Progress.Root>
      <Group gap={6} h={18} role="status" aria-label="Still unassigned" aria-busy={busy}>
        <Hint>
          {areas?.notes.length ? "About " : ""}
          {percent(areas && openShare(areas))} of the scene is unassigned
          {among.length > 0 && ` (${among.join(", ")})`}
        </Hint>
        {busy && <Loader size={11} />}
      </Group>
    </Stack>
  );
}
