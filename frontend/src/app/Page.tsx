import { Box, Container, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { TopBar } from "./TopBar";

/** The frame of every screen other than the workspace. */
export function Page({ title, children }: { title?: string; children: ReactNode }) {
  return (
    <Box mih="100dvh" bg="var(--sunken)">
      <TopBar title={title} />
      <Container component="main" size={980} py={40}>
        <Stack gap="xl">{children}</Stack>
      </Container>
    </Box>
  );
}
