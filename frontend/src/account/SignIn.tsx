import { Text } from "@mantine/core";
import { api, call } from "../api/client";
import { Entrance, EntranceForm } from "./Entrance";
import { signIn } from "./session";

export function SignIn() {
  return (
    <Entrance title="Sign in to Vereda" lead="Land-cover maps with accuracy you can defend.">
      <EntranceForm verb="Sign in" asks="existing account" onSubmit={signIn} />
      <Text size="xs" c="dimmed" ta="center">
        Forgotten it? Ask an administrator for a reset link.
      </Text>
    </Entrance>
  );
}

export function SetUp({ token }: { token: string }) {
  async function submit(name: string, password: string) {
    await call(api.POST("/api/v1/setup", { body: { token, name, password } }));
    location.replace("#/");
  }
  return (
    <Entrance title="Welcome to Vereda" lead="Create the administrator's account to begin.">
      <EntranceForm verb="Create account" asks="new account" onSubmit={submit} />
    </Entrance>
  );
}

export function ResetPassword({ token }: { token: string }) {
  async function submit(_: string, password: string) {
    await call(api.POST("/api/v1/password/reset", { body: { token, password } }));
    location.replace("#/");
  }
  return (
    <Entrance
      title="Choose a new password"
      lead="Your other sessions and your API tokens will end."
    >
      <EntranceForm verb="Save and sign in" asks="new password" onSubmit={submit} />
    </Entrance>
  );
}
