import { Button, Center, Paper, PasswordInput, Stack, Text, TextInput, Title } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { inlineError, queryClient } from "../api/cache";
import logo from "../ui/logo.svg";
import { ErrorNote } from "../ui/Notes";

/** The frame of the screens that need no session. */
export function Entrance(props: { title: string; lead?: string; children: ReactNode }) {
  return (
    <Center component="main" mih="100dvh" bg="var(--sunken)">
      <Stack w={360} gap="lg" pb={60}>
        <Stack align="center" gap={8}>
          <img src={logo} alt="" width={48} height={48} />
          <Title order={1} size="h3" mt={6} ta="center" style={{ overflowWrap: "anywhere" }}>
            {props.title}
          </Title>
          <Text c="dimmed" ta="center">
            {props.lead}
          </Text>
        </Stack>
        {props.children}
      </Stack>
    </Center>
  );
}

interface Props {
  verb: string;
  asks: "existing account" | "new account" | "new password";
  /** Begins a session. */
  onSubmit: (name: string, password: string) => Promise<unknown>;
}

export function EntranceForm({ verb, asks, onSubmit }: Props) {
  const [name, setName] = useInputState("");
  const [password, setPassword] = useInputState("");
  const choosing = asks !== "existing account";
  const submit = useMutation({
    meta: inlineError,
    mutationFn: async () => {
      await onSubmit(name, password);
      // What is cached may have been another user's.
      queryClient.removeQueries({ predicate: (query) => query.queryKey[0] !== "session" });
      await queryClient.resetQueries();
    },
  });
  return (
    <Paper
      component="form"
      withBorder
      p="xl"
      radius="lg"
      onSubmit={(event) => {
        event.preventDefault();
        submit.mutate();
      }}
    >
      <Stack>
        {asks !== "new password" && (
          <TextInput
            label="User name"
            autoComplete="username"
            autoFocus
            required
            withAsterisk={false}
            value={name}
            onChange={setName}
          />
        )}
        <PasswordInput
          label="Password"
          description={choosing && "At least 8 characters."}
          autoComplete={choosing ? "new-password" : "current-password"}
          autoFocus={asks === "new password"}
          minLength={choosing ? 8 : undefined}
          required
          withAsterisk={false}
          value={password}
          onChange={setPassword}
        />
        <ErrorNote error={submit.error} />
        <Button type="submit" mt={4} loading={submit.isPending}>
          {verb}
        </Button>
      </Stack>
    </Paper>
  );
}
