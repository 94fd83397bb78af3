import { Group, NumberInput, Slider, Stack, Text } from "@mantine/core";

interface Props {
  label: string;
  /** The default. The slider reaches an eighth of it, and eight times it. */
  suited: number;
  value: number | undefined;
  onChange: (value: number | undefined) => void;
}

const DOUBLINGS = 3;

/** A threshold in the units of the data, on a scale of ratios. Any other value can be typed. */
export function ThresholdSlider({ label, suited, value, onChange }: Props) {
  const shown = value ?? suited;
  return (
    <Stack gap={4} pb={18}>
      <Group justify="space-between">
        <Text size="xs" fw={500}>
          {label}
        </Text>
        <NumberInput
          size="xs"
          w={76}
          min={0}
          hideControls
          aria-label={`${label} value`}
          placeholder={`${suited}`}
          value={value ?? ""}
          onChange={(typed) => onChange(typed === "" ? undefined : Number(typed) || 0)}
        />
      </Group>
      <Slider
        size="sm"
        min={-DOUBLINGS}
        max={DOUBLINGS}
        step={0.1}
        label={null}
        thumbLabel={label}
        thumbValueText={`${shown}`}
        marks={[{ value: 0, label: `Default ${suited}` }]}
        styles={{ markLabel: { fontSize: "var(--mantine-font-size-xs)" } }}
        value={Math.max(-DOUBLINGS, Math.min(DOUBLINGS, Math.log2(shown / suited)))}
        onChange={(power) =>
          onChange(power ? Number((suited * 2 ** power).toPrecision(3)) : undefined)
        }
      />
    </Stack>
  );
}
