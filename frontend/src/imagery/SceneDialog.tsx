import { Group, NumberInput, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, call } from "../api/client";
import type { Scene } from "../api/types";
import { confirm } from "../ui/confirm";
import { DeleteButton, FormDialog } from "../ui/FormDialog";
import { count } from "../ui/format";
import { Hint } from "../ui/Section";
import { inProject, refresh } from "../workspace/project";
import { type BandDraft, BandTable } from "./BandTable";
import { changeScene, showScene } from "./scenes";

const ROUTE = "/api/v1/projects/{project_id}/scenes/{scene_id}";

type Typed = number | string;
const numberOrNull = (typed: Typed) => (typed === "" ? null : Number(typed));

export function SceneDialog({ scene, onClose }: { scene: Scene; onClose: () => void }) {
  const [name, setName] = useInputState(scene.name);
  const [date, setDate] = useInputState(scene.date ?? "");
  const [sensor, setSensor] = useInputState(scene.acquisition.sensor ?? "");
  const [elevation, setElevation] = useState<Typed>(scene.acquisition.sun_elevation_deg ?? "");
  const [azimuth, setAzimuth] = useState<Typed>(scene.acquisition.sun_azimuth_deg ?? "");
  const [border, setBorder] = useState<Typed>(scene.border ?? "");
  const [bands, setBands] = useState<BandDraft[]>(scene.bands);

  function save() {
    return changeScene(scene.id, (latest) => ({
      name,
      acquisition: {
        ...scene.acquisition,
        date: date || null,
        sensor: sensor || null,
        sun_elevation_deg: numberOrNull(elevation),
        sun_azimuth_deg: numberOrNull(azimuth),
      },
      bands: bands.map((band, index) => ({
        ...band,
        // The masks have controls of their own, whose changes may have landed since this opened.
        border: latest.bands[index]?.border,
        ...(band.flags === scene.bands[index]?.flags && { masks: latest.bands[index]?.masks }),
        scale: Number(band.scale),
        offset: Number(band.offset),
      })),
      // Sent only when changed, because sending it answers the question about a detected border.
      ...(numberOrNull(border) !== scene.border && { border: numberOrNull(border) }),
    }));
  }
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
      size="52rem"
      onSubmit={save}
      onClose={onClose}
      aside={
        <DeleteButton
          onClick={() =>
            confirm({
              title: `Delete “${scene.name}”?`,
              consequence: "It waits in the project’s bin. Your samples stay.",
              onConfirm: remove.mutate,
            })
          }
        />
      }
    >
      <TextInput label="Name" required data-autofocus value={name} onChange={setName} />
      <Group grow gap="xs" align="start">
        <TextInput size="xs" label="Sensor" value={sensor} onChange={setSensor} />
        <TextInput size="xs" label="Date taken" type="date" value={date} onChange={setDate} />
        <NumberInput
          size="xs"
          label="Sun elevation (°)"
          hideControls
          value={elevation}
          onChange={setElevation}
        />
        <NumberInput
          size="xs"
          label="Sun azimuth (°)"
          hideControls
          value={azimuth}
          onChange={setAzimuth}
        />
        <NumberInput
          size="xs"
          label="Border value to mask"
          placeholder="None"
          hideControls
          value={border}
          onChange={setBorder}
        />
      </Group>
      <BandTable bands={bands} onChange={setBands} />
      <Hint>
        Value = stored number × scale + offset. The scene is {count(scene.width)} ×{" "}
        {count(scene.height)} pixels in {scene.crs}.
      </Hint>
    </FormDialog>
  );
}
