import { Group, Stack, Text, UnstyledButton } from "@mantine/core";
import { ChevronDown, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { projectStore } from "../workspace/project";

/** The user's choices, by title, so that they outlast a visit to another step. */
const useUnfolded = projectStore<Record<string, boolean>>({});

interface Props {
  title: string;
  /** The project has something to show here, so it starts open. */
  inUse?: boolean;
  action?: ReactNode;
  children: ReactNode;
}

/** A section that a first map does not need. Only its title shows until it is opened. */
export function FoldedSection({ title, inUse = false, action, children }: Props) {
  const open = useUnfolded((unfolded) => unfolded[title]) ?? inUse;
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <Stack component="section" className="folded" aria-label={title} gap={8}>
      <Group justify="space-between" wrap="nowrap" mih={22}>
        <Text component="h3" size="sm" fw={600} flex={1}>
          <UnstyledButton
            className="folded-title"
            aria-expanded={open}
            onClick={() => useUnfolded.setState({ [title]: !open })}
          >
            <Chevron size={15} />
            {title}
          </UnstyledButton>
        </Text>
        {open && action}
      </Group>
      {open && children}
    </Stack>
  );
}
