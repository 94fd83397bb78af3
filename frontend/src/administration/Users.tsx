import { Button, Checkbox, Menu, PasswordInput, Stack, Text, TextInput } from "@mantine/core";
import { useDisclosure, useInputState } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Ellipsis } from "lucide-react";
import { useSession } from "../account/session";
import { all, api, call } from "../api/client";
import type { Schemas } from "../api/types";
import { Invitations } from "../team/Invitations";
import { Copyable } from "../ui/Copyable";
import { confirm } from "../ui/confirm";
import { Dialog } from "../ui/Dialog";
import { FormDialog } from "../ui/FormDialog";
import { day, moment } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { ErrorNote } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { Card, Rows, refreshAdministration, useAction } from "./parts";

const USERS = "/api/v1/admin/users";
const INVITATIONS = "/api/v1/admin/invitations";

export function Users() {
  const [adding, { open, close }] = useDisclosure();
  const users = useQuery({
    queryKey: ["admin", "users"],
    queryFn: () => all((query) => api.GET(USERS, { params: { query } })),
    staleTime: 0,
  });
  return (
    <Card
      title="Users"
      actions={
        <Button size="xs" variant="default" onClick={open}>
          Add a user
        </Button>
      }
    >
      <ErrorNote error={users.error} />
      <Rows
        head={["Name", "Standing", "Joined", ""]}
        rows={(users.data ?? []).map((user) => [
          user.id,
          user.name,
          user.disabled ? "Disabled" : user.is_admin ? "Administrator" : "User",
          day(user.created_at),
          <UserMenu key="menu" user={user} />,
        ])}
      />
      {adding && <NewUser onClose={close} />}
    </Card>
  );
}

function UserMenu({ user }: { user: Schemas["Account"] }) {
  const [act, session] = [useAction(), useSession()];
  const params = { path: { user_id: user.id } };
  const change = (body: Schemas["AccountChange"]) =>
    act(() =>
      call(api.PATCH(`${USERS}/{user_id}`, { params, body })).then(() => session.refetch()),
    );
  const reset = useMutation({
    mutationFn: () => call(api.POST(`${USERS}/{user_id}/reset-link`, { params })),
  });
  const disable = () =>
    confirm({
      title: `Disable ${user.name}?`,
      consequence: "Their sessions, API tokens and invitations end. Their work stays.",
      verb: "Disable",
      onConfirm: () => change({ disabled: true }),
    });
  return (
    <>
      <Menu>
        <Menu.Target>
          <IconButton icon={Ellipsis} label={`Manage ${user.name}`} />
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item disabled={user.disabled} onClick={() => reset.mutate()}>
            Make a password reset link
          </Menu.Item>
          <Menu.Item onClick={() => change({ is_admin: !user.is_admin })}>
            {user.is_admin ? "Make an ordinary user" : "Make an administrator"}
          </Menu.Item>
          {user.disabled ? (
            <Menu.Item onClick={() => change({ disabled: false })}>Enable</Menu.Item>
          ) : (
            <Menu.Item color="red" onClick={disable}>
              Disable
            </Menu.Item>
          )}
        </Menu.Dropdown>
      </Menu>
      {reset.data && (
        <Dialog onClose={reset.reset} title={`Reset link for ${user.name}`}>
          <Stack gap="sm">
            <Text size="sm">
              Whoever opens it chooses the account’s password, so give it only to {user.name}. It
              works once, until {moment(reset.data.expires_at)}.
            </Text>
            <Copyable label="reset link" text={reset.data.link} />
          </Stack>
        </Dialog>
      )}
    </>
  );
}

function NewUser({ onClose }: { onClose: () => void }) {
  const [name, setName] = useInputState("");
  const [password, setPassword] = useInputState("");
  const [is_admin, setAdmin] = useInputState(false);
  const body = { name, password: password || null, is_admin };
  return (
    <FormDialog
      title="Add a user"
      verb="Add"
      onSubmit={() => call(api.POST(USERS, { body })).then(refreshAdministration)}
      onClose={onClose}
    >
      <TextInput label="User name" required data-autofocus value={name} onChange={setName} />
      <PasswordInput
        label="Password"
        description="Leave it empty to give them a reset link instead."
        autoComplete="new-password"
        minLength={8}
        value={password}
        onChange={setPassword}
      />
      <Checkbox
        label="Administrator, who can open every project"
        checked={is_admin}
        onChange={setAdmin}
      />
    </FormDialog>
  );
}

export function ServerInvitations() {
  const act = useAction();
  const [note, setNote] = useInputState("");
  const pending = useQuery({
    queryKey: ["admin", "invitations"],
    queryFn: () => all((query) => api.GET(INVITATIONS, { params: { query } })),
    staleTime: 0,
  });
  const invite = useMutation({
    mutationFn: () => call(api.POST(INVITATIONS, { body: { note: note.trim() || null } })),
    onSuccess: () => refreshAdministration().then(() => setNote("")),
  });
  const withdraw = (invitation_id: number) =>
    act(() =>
      call(api.DELETE(`${INVITATIONS}/{invitation_id}`, { params: { path: { invitation_id } } })),
    );
  return (
    <Card
      title="Invitations"
      actions={
        <>
          <TextInput
            size="xs"
            aria-label="Whom it is for"
            placeholder="Whom it is for"
            value={note}
            onChange={setNote}
          />
          <Button size="xs" loading={invite.isPending} onClick={() => invite.mutate()}>
            Invite by link
          </Button>
        </>
      }
    >
      <Hint>
        A link creates one account. To put its holder in a project too, invite them from that
        project’s Members.
      </Hint>
      <ErrorNote error={pending.error} />
      <Invitations pending={pending.data} fresh={invite.data} onWithdraw={withdraw} />
    </Card>
  );
}
