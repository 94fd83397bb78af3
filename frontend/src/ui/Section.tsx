import { Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Section({ title, action, children }: Props) {
  return (
    <Stack component="section" aria-label={title} gap={8}>
      <Group justify="space-between" wrap="nowrap" mih={22}>
        <Text component="h3" size="sm" fw={600}>
          {title}
        </Text>
        {action}
      </Group>
      {children}
    </Stack>
  );
}

export function Hint({ children }: { children: ReactNode }) {
  return (
    <Text size="xs" c="dimmed" lh={1.5}>
      {children}
    </Text>
  );
}
