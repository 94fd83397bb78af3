import { Button, Group, Loader, Paper, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Operation } from "../api/types";
import { ErrorNote } from "../ui/Notes";
import { Hint } from "../ui/Section";

interface Props {
  operation: Operation;
  /** Leaves out the heading, for a card under a row that names it. */
  untitled?: boolean;
  error: Error | null | undefined;
  waiting: boolean;
  /** What there is to say of the preview, once it is no longer awaited. */
  status: ReactNode;
  /** The main button. */
  action: ReactNode;
  onClose: () => void;
  children: ReactNode;
}

/** The card grows as its preview arrives, so it needs all the room below it. */
function scrollToTop(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "start" });
}

/** The frame of a form whose operation is previewed on the map. */
export function EditorCard(props: Props) {
  const { operation, untitled, error, waiting, status, action, onClose, children } = props;
  return (
    <Paper
      ref={scrollToTop}
      withBorder
      p={10}
      component="section"
      className="editor-card"
      aria-label={operation.title}
    >
      <Stack gap="sm">
        {!untitled && (
          <div>
            <Text size="sm" fw={600}>
              {operation.title}
            </Text>
            <Hint>{operation.summary}</Hint>
          </div>
        )}
        {children}
        <Stack gap={8} className="editor-foot">
          <ErrorNote error={error} />
          <Group gap={6} wrap="nowrap" role="status">
            {waiting && <Loader size={12} />}
            <Hint>{waiting ? "Preparing the preview…" : status}</Hint>
          </Group>
          <Group gap={6} grow>
            <Button size="xs" variant="default" onClick={onClose}>
              Close
            </Button>
            {action}
          </Group>
        </Stack>
      </Stack>
    </Paper>
  );
}
