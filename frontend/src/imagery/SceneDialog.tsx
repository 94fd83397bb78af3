import { TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { api, call } from "../api/client";
import type { Scene, SceneChange } from "../api/types";
import { confirm } from "../ui/confirm";
import { DeleteButton, FormDialog } from "../ui/FormDialog";
import { Hint } from "../ui/Section";
import { inProject, refresh } from "../workspace/project";
import { showScene } from "./scenes";

const ROUTE = "/api/v1/projects/{project_id}/scenes/{scene_id}";

export async function changeScene(scene_id: number, body: SceneChange): Promise<void> {
  await call(api.PATCH(ROUTE, { ...inProject({ scene_id }), body }));
  await refresh("scenes", "results");
}

export function SceneDialog({ scene, onClose }: { scene: Scene; onClose: () => void }) {
  const [name, setName] = useInputState(scene.name);
  const [date, setDate] = useInputState(scene.date ?? "");
  const remove = useMutation({
    async mutationFn() {
      await call(api.DELETE(ROUTE, inProject({ scene_id: scene.id })));
      await refresh("scenes", "results");
      showScene(undefined);
    },
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title="Edit scene"
      onSubmit={() => changeScene(scene.id, { name, date: date || null })}
      onClose={onClose}
      aside={
        <DeleteButton
          onClick={() =>
            confirm({
              title: `Delete “${scene.name}”?`,
              consequence: "The imagery is deleted for good. Your samples stay.",
              onConfirm: remove.mutate,
            })
          }
        />
      }
    >
      <TextInput label="Name" required data-autofocus value={name} onChange={setName} />
      <TextInput label="Date taken" type="date" value={date} onChange={setDate} />
      <Hint>Coordinate system: {scene.crs}</Hint>
    </FormDialog>
  );
}
