import { ColorSwatch, Group, Text } from "@mantine/core";

export function Swatch({ colour }: { colour: string }) {
  return (
    <ColorSwatch component="span" display="block" color={colour} size={14} radius={4} flex="none" />
  );
}

export function ClassLabel({ name, colour }: { name: string; colour: string }) {
  return (
    <Group component="span" gap={8} wrap="nowrap" miw={0}>
      <Swatch colour={colour} />
      <Text span inherit truncate title={name}>
        {name}
      </Text>
    </Group>
  );
}

const MOST_IN_KEY = 30;

/** A legend in little room. */
export function ClassKey({ legend }: { legend: { code: number; name: string; colour: string }[] }) {
  return (
    <Group gap="4px 14px" style={{ contain: "inline-size" }}>
      {legend.slice(0, MOST_IN_KEY).map((entry) => (
        <Text key={entry.code} span size="xs">
          <ClassLabel {...entry} />
        </Text>
      ))}
      {legend.length > MOST_IN_KEY && (
        <Text span size="xs">
          and {legend.length - MOST_IN_KEY} more
        </Text>
      )}
    </Group>
  );
}
