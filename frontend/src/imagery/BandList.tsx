import { Group, Select, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { Band, Scene } from "../api/types";
import { canEdit } from "../team/rights";
import { Hint, Section } from "../ui/Section";
import { lacksRoles, ROLES, spansDates } from "./bands";
import { useSceneSources } from "./importing";
import { changeScene } from "./scenes";

export function BandList({ scene }: { scene: Scene }) {
  const assign = useMutation({
    mutationFn: ({ index, role }: { index: number; role: string | null }) =>
      changeScene(scene.id, ({ bands }) => ({
        bands: bands.with(index, { ...bands[index], role } as Band),
      })),
  });
  const sensors = useSceneSources()?.sensors;
  const preset = useMutation({
    mutationFn: (sensor: string | null) => changeScene(scene.id, { sensor }),
  });
  const options = Object.entries(ROLES).map(([value, label]) => ({ value, label }));
  const dated = spansDates(scene.bands);
  return (
    <Section title="Bands">
      {canEdit() && lacksRoles(scene.bands) && (
        <Hint>
          Say which band is which to get colour presets and indices. Classifying works without.
        </Hint>
      )}
      {sensors && canEdit() && (
        <Select
          size="xs"
          aria-label="Sensor preset"
          placeholder="Fill in the roles for a sensor"
          data={Object.entries(sensors).map(([value, label]) => ({ value, label }))}
          value={null}
          onChange={(sensor) => preset.mutate(sensor)}
        />
      )}
      <Stack gap={4}>
        {scene.bands.map((band, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a band is known by its number
          <Group key={index} gap={8} wrap="nowrap">
            <Text size="xs" c="dimmed" w={16} className="numeric">
              {index + 1}
            </Text>
            <Text
              size="sm"
              flex={1}
              truncate
              title={[band.name, band.units, band.date].filter(Boolean).join(" · ")}
            >
              {(dated && band.role && band.date) || band.name}
            </Text>
            <Select
              size="xs"
              w={136}
              aria-label={`Role of band ${index + 1}`}
              placeholder="No role"
              allowDeselect
              disabled={!canEdit()}
              data={options}
              value={band.role ?? null}
              onChange={(role) => assign.mutate({ index, role })}
            />
          </Group>
        ))}
      </Stack>
    </Section>
  );
}
