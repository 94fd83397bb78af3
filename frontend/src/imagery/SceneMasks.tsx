import { Button, Group, Switch } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { SceneChange } from "../api/types";
import { Note } from "../ui/Notes";
import { changeScene, useScene } from "./scenes";

/** What is hidden of the shown scene, and the question about a border that was detected. */
export function SceneMasks() {
  const scene = useScene();
  const change = useMutation({
    mutationFn: async (body: SceneChange) => scene && changeScene(scene.id, body),
  });
  if (!scene) return null;
  const { border, proposed_border: proposed, mask_clouds } = scene;
  return (
    <>
      {mask_clouds !== null && (
        <Switch
          size="xs"
          label="Mask cloud and shadow"
          description="As the product's quality band marks them."
          checked={change.isPending ? (change.variables.mask_clouds ?? mask_clouds) : mask_clouds}
          onChange={(event) => change.mutate({ mask_clouds: event.currentTarget.checked })}
        />
      )}
      {proposed !== null && (
        <Note tone="warning">
          The edge holds {proposed} in every band, like an empty border.{" "}
          {border === null ? "It is not masked yet." : "Such pixels are masked until you decide."}
          <Group gap={6} mt={8}>
            <Button size="compact-xs" onClick={() => change.mutate({ border: proposed })}>
              Mask the border
            </Button>
            <Button
              size="compact-xs"
              variant="default"
              onClick={() => change.mutate({ border: null })}
            >
              It is data
            </Button>
          </Group>
        </Note>
      )}
    </>
  );
}
