import { Alert, Stack, Text } from "@mantine/core";
import { CircleAlert, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { isAbort } from "../api/errors";

const tones = {
  info: { color: "gray", icon: Info, role: "note" },
  warning: { color: "yellow", icon: TriangleAlert, role: "note" },
  error: { color: "red", icon: CircleAlert, role: "alert" },
};

export function Note({
  tone = "info",
  children,
}: {
  tone?: keyof typeof tones;
  children: ReactNode;
}) {
  const { color, icon: Icon, role } = tones[tone];
  return (
    <Alert
      color={color}
      role={role}
      icon={<Icon size={15} />}
      p={10}
      styles={{ icon: { marginInlineEnd: 6 } }}
    >
      <Text component="div" size="xs" lh={1.5} style={{ overflowWrap: "anywhere" }}>
        {children}
      </Text>
    </Alert>
  );
}

/** What the server has to say about a scene, an import or a result. */
export function Notes({ notes }: { notes?: string[] }) {
  if (!notes?.length) return null;
  return (
    <Stack gap={6}>
      {[...new Set(notes)].map((note) => (
        <Note key={note}>{note}</Note>
      ))}
    </Stack>
  );
}

/** Shows a failure; a cancellation is none. */
export function ErrorNote({
  error,
  tone = "error",
}: {
  error: Error | null | undefined;
  tone?: keyof typeof tones;
}) {
  return error && !isAbort(error) && <Note tone={tone}>{error.message}</Note>;
}
