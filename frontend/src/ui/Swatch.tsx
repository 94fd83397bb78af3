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
