import { Stack, Text, ThemeIcon } from "@mantine/core";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  icon: LucideIcon;
  /** What to do next. */
  children: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon: Icon, children, action }: Props) {
  return (
    <Stack align="center" gap="sm" py="xl" px="sm">
      <ThemeIcon size={44} radius="xl" bg="var(--accent-wash)" c="var(--accent)">
        <Icon size={22} />
      </ThemeIcon>
      <Text size="sm" c="dimmed" ta="center" maw={300}>
        {children}
      </Text>
      {action}
    </Stack>
  );
}
