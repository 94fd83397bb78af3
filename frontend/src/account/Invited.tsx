import { Anchor, Button, Loader } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { inlineError } from "../api/cache";
import { api, call } from "../api/client";
import type { User } from "../api/types";
import { ErrorNote } from "../ui/Notes";
import { Entrance, EntranceForm } from "./Entrance";
import { signIn } from "./session";

/** Where an invitation's link leads. */
export function Invited({ token, user }: { token: string; user: User | null }) {
  const [hasAccount, setHasAccount] = useState(false);
  const { data: offer, error } = useQuery({
    queryKey: ["invitation", token],
    queryFn: () => call(api.POST("/api/v1/invitation/offer", { body: { token } })),
  });
  const enter = () => location.replace(offer?.project_id ? `#/projects/${offer.project_id}` : "#/");
  const accept = useMutation({
    meta: inlineError,
    mutationFn: () => call(api.POST("/api/v1/invitation/acceptance", { body: { token } })),
    onSuccess: enter,
  });
  const register = (name: string, password: string) =>
    call(api.POST("/api/v1/invitation/account", { body: { token, name, password } })).then(enter);
  const leave = (
    <Anchor href="#/" size="sm" ta="center">
      Go to Vereda
    </Anchor>
  );

  if (!offer)
    return (
      <Entrance title="Invitation">
        {error ? <ErrorNote error={error} /> : <Loader size="sm" mx="auto" />}
        {error && leave}
      </Entrance>
    );
  const title = `Join ${offer.project ?? "Vereda"}`;
  const lead = `${offer.inviter} has invited you${offer.role ? ` as ${offer.role}` : ""}.`;
  if (user && !offer.project)
    return (
      <Entrance
        title={title}
        lead={`This link creates an account. You are signed in as ${user.name}, so pass it on or sign out first.`}
      >
        {leave}
      </Entrance>
    );
  if (user)
    return (
      <Entrance title={title} lead={lead}>
        <ErrorNote error={accept.error} />
        <Button loading={accept.isPending} onClick={() => accept.mutate()}>
          Join as {user.name}
        </Button>
        {leave}
      </Entrance>
    );
  const registering = offer.creates_account && !hasAccount;
  return (
    <Entrance
      title={title}
      lead={`${lead} ${registering ? "Choose a name and a password." : "Sign in to accept."}`}
    >
      {registering ? (
        <EntranceForm verb="Create account" asks="new account" onSubmit={register} />
      ) : (
        <EntranceForm verb="Sign in" asks="existing account" onSubmit={signIn} />
      )}
      {offer.creates_account && offer.project && (
        <Anchor component="button" size="sm" ta="center" onClick={() => setHasAccount(!hasAccount)}>
          {hasAccount ? "I need an account" : "I have an account"}
        </Anchor>
      )}
    </Entrance>
  );
}
