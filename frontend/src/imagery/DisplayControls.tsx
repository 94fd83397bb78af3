import { Button, Group, Select } from "@mantine/core";
import type { Scene } from "../api/types";
import { setParams, useParam } from "../app/address";
import { currentMap } from "../map/view";
import { ErrorNote } from "../ui/Notes";
import { Section } from "../ui/Section";
import { bandOptions, presetsFor } from "./bands";
import { DEFAULT_CLIP, useSceneTiles } from "./display";

const CLIPS = [
  { value: "0", label: "Full range" },
  { value: "0.5", label: "0.5–99.5%" },
  { value: "2", label: "2–98%" },
  { value: "5", label: "5–95%" },
];

function viewBox(): string {
  return currentMap()
    .getBounds()
    .toBBoxString()
    .split(",")
    .map((edge) => Number(edge).toFixed(5))
    .join();
}

export function DisplayControls({ scene }: { scene: Scene }) {
  const tiles = useSceneTiles(scene);
  const shown = useParam("bands")?.split(",").map(Number) ?? tiles.data?.bands ?? [];
  const clip = useParam("clip") ?? DEFAULT_CLIP;
  const within = useParam("within");
  const presets = presetsFor(scene.bands);
  const grey = shown.length === 1;
  const preset = grey
    ? "grey"
    : (presets.find(({ value }) => value === shown.join())?.value ?? "custom");
  const options = bandOptions(scene.bands);

  function choose(choice: string | null) {
    const own = {
      grey: `${shown[0]}`,
      custom: [3, 2, 1].map((band) => Math.min(band, options.length)).join(),
    };
    setParams({
      bands: choice === "grey" || choice === "custom" ? own[choice] : (choice ?? undefined),
    });
  }

  return (
    <Section title="Display">
      <Select
        size="xs"
        aria-label="Band combination"
        value={preset}
        onChange={choose}
        data={[
          ...presets,
          { value: "custom", label: "Three bands in colour" },
          { value: "grey", label: "One band in grey" },
        ]}
      />
      <Group gap={6} grow wrap="nowrap">
        {(grey ? ["Grey"] : ["Red", "Green", "Blue"]).map((channel, index) => (
          <Select
            key={channel}
            size="xs"
            aria-label={`Band shown as ${channel.toLowerCase()}`}
            leftSection={
              !grey && (
                <span
                  style={{
                    fontSize: 11,
                    fontWeight: 700,
                    color: `var(--mantine-color-${channel.toLowerCase()}-text)`,
                  }}
                >
                  {channel[0]}
                </span>
              )
            }
            comboboxProps={{ width: 190, position: "bottom-start" }}
            data={grey ? options : options.map(({ value }) => ({ value, label: `${value}` }))}
            renderOption={({ option }) => options[option.value - 1]?.label}
            value={shown[index] ?? null}
            onChange={(band) => band && setParams({ bands: shown.with(index, band).join() })}
          />
        ))}
      </Group>
      <Group gap={6} wrap="nowrap" align="flex-end">
        <Select
          size="xs"
          flex={1}
          label="Stretch"
          data={CLIPS}
          value={clip}
          onChange={(value) => setParams({ clip: value ?? undefined })}
        />
        <Button
          size="xs"
          px={8}
          variant="default"
          fw={500}
          onClick={() => setParams({ within: viewBox() })}
        >
          Fit to view
        </Button>
        {within && (
          <Button
            size="xs"
            px={8}
            variant="default"
            fw={500}
            onClick={() => setParams({ within: undefined })}
          >
            Reset
          </Button>
        )}
      </Group>
      <ErrorNote error={tiles.error} />
    </Section>
  );
}
