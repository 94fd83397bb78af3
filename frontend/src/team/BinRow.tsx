import { Button, Group, Stack, Text } from "@mantine/core";
import { Hint } from "../ui/Section";

interface Props {
  name: string;
  details: string;
  busy: boolean;
  onRestore?: () => void;
}

export function BinRow({ name, details, busy, onRestore }: Props) {
  return (
    <Group justify="space-between" wrap="nowrap">
      <Stack gap={0} miw={0}>
        <Text size="sm" fw={500} truncate>
          {name}
        </Text>
        <Hint>{details}</Hint>
      </Stack>
      {onRestore && (
        <Button
          size="xs"
          variant="default"
          flex="none"
          aria-label={`Restore ${name}`}
          loading={busy}
          onClick={onRestore}
        >
          Restore
        </Button>
      )}
    </Group>
  );
}
