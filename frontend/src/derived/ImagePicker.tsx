import { Select } from "@mantine/core";
import { useScene } from "../imagery/scenes";
import { Section } from "../ui/Section";
import { classifyInstead, sourceOptions, useClassifiable, useClassifiedImage } from "./sources";

/** Chooses between the scene and the layers made from it, once there are any. */
export function ImagePicker() {
  const scene = useScene();
  const images = useClassifiable();
  const chosen = useClassifiedImage();
  if (!scene || images.length < 2) return null;
  return (
    <Section title="Image">
      <Select
        aria-label="Image to classify"
        data={sourceOptions(images)}
        value={chosen?.id}
        onChange={(id) => id && classifyInstead(scene.id, id)}
      />
    </Section>
  );
}
