import { Stack } from "@mantine/core";
import { useState } from "react";
import type { Scene } from "../api/types";
import { OperationPanel } from "../derived/OperationPanel";
import { selectResult } from "../derived/results";
import { currentMap, toLatLngBounds, zoomTo } from "../map/view";
import { RegisterButton } from "../registration/RegisterButton";
import { canEdit } from "../team/rights";
import { plural, quantity } from "../ui/format";
import { ListRow } from "../ui/ListRow";
import { Notes } from "../ui/Notes";
import { Section } from "../ui/Section";
import { AddScene } from "./AddScene";
import { BandList } from "./BandList";
import { DisplayControls } from "./DisplayControls";
import { SceneDialog } from "./SceneDialog";
import { showScene, useScene, useScenes } from "./scenes";

export function ImageryStep() {
  const scenes = useScenes();
  const scene = useScene();
  const [editing, setEditing] = useState<Scene>();
  return (
    <>
      <Section title="Scenes">
        {scene && (
          <Stack gap={1} mx={-6}>
            {scenes.map((each) => (
              <SceneRow
                key={each.id}
                scene={each}
                active={each === scene}
                onEdit={() => setEditing(each)}
              />
            ))}
          </Stack>
        )}
        <Notes notes={scene?.notes} />
        {canEdit() && <AddScene />}
      </Section>
      {scene && <DisplayControls scene={scene} />}
      {scene && (
        <OperationPanel
          title="Prepare"
          groups={["prepare"]}
          hint="Calibrate, mask, filter, stack or register. The scene itself stays as it is."
        >
          <RegisterButton />
        </OperationPanel>
      )}
      {scene && <BandList scene={scene} />}
      {editing && <SceneDialog scene={editing} onClose={() => setEditing(undefined)} />}
    </>
  );
}

function SceneRow({
  scene,
  active,
  onEdit,
}: {
  scene: Scene;
  active: boolean;
  onEdit: () => void;
}) {
  const facts = [
    scene.date,
    plural(scene.bands.length, "band"),
    `${quantity(scene.pixel_size_m)} m`,
  ];
  function show() {
    selectResult(undefined);
    if (!active) showScene(scene.id);
    // Another date of the same place leaves the view alone.
    if (!currentMap().getBounds().intersects(toLatLngBounds(scene.bounds))) zoomTo(scene.bounds);
  }
  return (
    <ListRow
      name={scene.name}
      facts={facts}
      active={active}
      onPick={show}
      onEdit={canEdit() ? onEdit : undefined}
    />
  );
}
