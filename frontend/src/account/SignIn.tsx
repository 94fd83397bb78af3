import { Button, Center, Paper, PasswordInput, Stack, Text, TextInput, Title } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { inlineError, queryClient } from "../api/cache";
import { api, call } from "../api/client";
import logo from "../ui/logo.svg";
import { ErrorNote } from "../ui/Notes";

/** Signs in or, given the token of the set-up link, creates the first administrator. */
export function SignIn({ setupToken }: { setupToken?: string }) {
  const [name, setName] = useInputState("");
  const [password, setPassword] = useInputState("");
  const submit = useMutation({
    meta: inlineError,
    mutationFn: async () => {
      if (setupToken) {
        await call(api.POST("/api/v1/setup", { body: { token: setupToken, name, password } }));
        location.replace("#/");
      } else {
        await call(api.POST("/api/v1/session", { body: { name, password } }));
      }
      // What is cached may have been another user's.
      queryClient.removeQueries({ predicate: (query) => query.queryKey[0] !== "session" });
      await queryClient.resetQueries();
    },
  });

  return (
    <Center component="main" mih="100dvh" bg="var(--sunken)">
      <Stack w={360} gap="lg" pb={60}>
        <Stack align="center" gap={8}>
          <img src={logo} alt="" width={48} height={48} />
          <Title order={1} size="h3" mt={6}>
            {setupToken ? "Welcome to Vereda" : "Sign in to Vereda"}
          </Title>
          <Text c="dimmed" ta="center">
            {setupToken
              ? "Create the administrator's account to begin."
              : "Land-cover maps with accuracy you can defend."}
          </Text>
        </Stack>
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
            <TextInput
              label="User name"
              autoComplete="username"
              autoFocus
              required
              withAsterisk={false}
              value={name}
              onChange={setName}
            />
            <PasswordInput
              label="Password"
              autoComplete={setupToken ? "new-password" : "current-password"}
              required
              withAsterisk={false}
              value={password}
              onChange={setPassword}
            />
            <ErrorNote error={submit.error} />
            <Button type="submit" mt={4} loading={submit.isPending}>
              {setupToken ? "Create account" : "Sign in"}
            </Button>
          </Stack>
        </Paper>
      </Stack>
    </Center>
  );
}
