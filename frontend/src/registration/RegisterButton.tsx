import { Button, Modal } from "@mantine/core";
import { Crosshair } from "lucide-react";
import { useState } from "react";
import { useSources } from "../derived/sources";
import { lazily } from "../ui/lazily";

const Screen = lazily(async () => (await import("./RegistrationScreen")).RegistrationScreen);

export function RegisterButton() {
  const [open, setOpen] = useState(false);
  const [first, second, ...rest] = useSources()
    .filter(({ layer }) => layer)
    .toSorted((a, b) => Number(!a.binding.scene_id) - Number(!b.binding.scene_id));
  if (!first || !second) return null;
  const close = () => setOpen(false);
  return (
    <>
      <Button
        size="xs"
        variant="default"
        fw={500}
        leftSection={<Crosshair size={14} />}
        onClick={() => setOpen(true)}
      >
        Register with control points
      </Button>
      <Modal opened={open} onClose={close} fullScreen title="Register an image">
        <Screen sources={[first, second, ...rest]} onDone={close} />
      </Modal>
    </>
  );
}
