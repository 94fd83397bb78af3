import { Button, Group, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { inlineError } from "../api/cache";
import { Dialog } from "./Dialog";
import { ErrorNote } from "./Notes";

interface Props {
  title: string;
  verb?: string;
  size?: string;
  /** The dialog closes when this succeeds, and shows the reason when it fails. */
  onSubmit: () => Promise<unknown>;
  onClose: () => void;
  /** Shown opposite the buttons: a Delete button, say. */
  aside?: ReactNode;
  children: ReactNode;
}

export function FormDialog({
  title,
  verb = "Save",
  size = "sm",
  onSubmit,
  onClose,
  aside,
  children,
}: Props) {
  const submit = useMutation({ mutationFn: onSubmit, onSuccess: onClose, meta: inlineError });
  return (
    <Dialog title={title} size={size} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          submit.mutate();
        }}
      >
        <Stack>
          {children}
          <ErrorNote error={submit.error} />
          <Group gap="xs" mt={4}>
            {aside}
            <Button variant="default" ml="auto" onClick={onClose}>
              Cancel
            </Button>
            <Button type="submit" loading={submit.isPending}>
              {verb}
            </Button>
          </Group>
        </Stack>
      </form>
    </Dialog>
  );
}

export function DeleteButton({ onClick }: { onClick: () => void }) {
  return (
    <Button variant="subtle" color="red" px="xs" onClick={onClick}>
      Delete
    </Button>
  );
}
