import { Button, Divider, Group, Select, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { Link, UserMinus } from "lucide-react";
import { useState } from "react";
import { useSession } from "../account/session";
import { inlineError } from "../api/cache";
import { all, api, call } from "../api/client";
import { navigate } from "../app/address";
import { confirm } from "../ui/confirm";
import { Dialog } from "../ui/Dialog";
import { sentence } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { ErrorNote } from "../ui/Notes";
import { Hint, Section } from "../ui/Section";
import { currentProject, inProject, refresh, useProjectQuery } from "../workspace/project";
import { Invitations } from "./Invitations";
import { ROLES, type Role } from "./rights";

const ROUTE = "/api/v1/projects/{project_id}";

export function MembersDialog({ onClose }: { onClose: () => void }) {
  const me = useSession().data;
  const owning = currentProject().project.role === "owner";
  const members = useProjectQuery(["members"], {
    queryFn: () => all((query) => api.GET(`${ROUTE}/members`, inProject({}, query))),
    staleTime: 0,
  });
  const act = useMutation({
    meta: inlineError,
    mutationFn: (action: () => Promise<unknown>) => action(),
    onSuccess: () => refresh("members"),
  });
  const remove = (user_id: number, name: string) =>
    confirm({
      title: user_id === me?.id ? "Leave this project?" : `Remove ${name}?`,
      consequence: "The samples and maps stay. An owner can give access again.",
      verb: user_id === me?.id ? "Leave" : "Remove",
      onConfirm: () =>
        act.mutate(() =>
          user_id === me?.id
            ? call(api.DELETE(`${ROUTE}/membership`, inProject())).then(() => navigate("/"))
            : call(api.DELETE(`${ROUTE}/members/{user_id}`, inProject({ user_id }))),
        ),
    });
  const give = (user_id: number, role: Role) =>
    act.mutate(() =>
      call(api.PATCH(`${ROUTE}/members/{user_id}`, { ...inProject({ user_id }), body: { role } })),
    );

  return (
    <Dialog onClose={onClose} title="Members" size="lg">
      <Stack gap="sm">
        {members.data?.length === 0 && <Hint>This project has no members of its own.</Hint>}
        {members.data?.map(({ user_id, name, role }) => (
          <Group key={user_id} gap="xs" wrap="nowrap" mih={28}>
            <Text size="sm" fw={500} flex={1} truncate>
              {name}
              {user_id === me?.id && " (you)"}
            </Text>
            {owning ? (
              <RoleSelect
                label={`Role of ${name}`}
                role={role}
                onChange={(to) => give(user_id, to)}
              />
            ) : (
              <Hint>{sentence(role)}</Hint>
            )}
            <IconButton
              icon={UserMinus}
              label={user_id === me?.id ? "Leave this project" : `Remove ${name}`}
              style={{ visibility: owning || user_id === me?.id ? undefined : "hidden" }}
              onClick={() => remove(user_id, name)}
            />
          </Group>
        ))}
        <ErrorNote error={members.error ?? act.error} />
        {owning && <Divider color="var(--line)" my={4} />}
        {owning && <AddMember />}
      </Stack>
    </Dialog>
  );
}

function AddMember() {
  const isAdmin = useSession().data?.is_admin;
  const [name, setName] = useInputState("");
  const [role, setRole] = useState<Role>("editor");
  const pending = useProjectQuery(["members", "invited"], {
    queryFn: () => all((query) => api.GET(`${ROUTE}/invitations`, inProject({}, query))),
    staleTime: 0,
  });
  const onSuccess = () => refresh("members").then(() => setName(""));
  const add = useMutation({
    meta: inlineError,
    mutationFn: () => call(api.POST(`${ROUTE}/members`, { ...inProject(), body: { name, role } })),
    onSuccess,
  });
  const invite = useMutation({
    onMutate: () => add.reset(),
    mutationFn: () =>
      call(
        api.POST(`${ROUTE}/invitations`, {
          ...inProject(),
          body: { role, note: name.trim() || null },
        }),
      ),
    onSuccess,
  });
  const withdraw = useMutation({
    mutationFn: (invitation_id: number) =>
      call(api.DELETE(`${ROUTE}/invitations/{invitation_id}`, inProject({ invitation_id }))),
    onSettled: () => refresh("members"),
  });
  return (
    <Section title="Add someone">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          add.mutate();
        }}
      >
        <Group gap="xs" wrap="nowrap">
          <TextInput
            flex={1}
            aria-label="User name"
            placeholder="User name"
            required
            data-autofocus
            value={name}
            onChange={setName}
          />
          <RoleSelect label="Role of the new member" role={role} onChange={setRole} />
          <Button type="submit" loading={add.isPending}>
            Add
          </Button>
          <Button
            variant="default"
            leftSection={<Link size={15} />}
            loading={invite.isPending}
            onClick={() => invite.mutate()}
          >
            Invite by link
          </Button>
        </Group>
      </form>
      <ErrorNote error={add.error} />
      <Hint>
        {isAdmin
          ? "Your links also work for someone who has no account yet."
          : "Someone without an account needs an administrator’s invitation first."}
      </Hint>
      <Invitations pending={pending.data} fresh={invite.data} onWithdraw={withdraw.mutate} />
    </Section>
  );
}

function RoleSelect(props: { label: string; role: Role; onChange: (role: Role) => void }) {
  return (
    <Select
      w={116}
      aria-label={props.label}
      data={Object.keys(ROLES).map((value) => ({ value, label: sentence(value) }))}
      value={props.role}
      onChange={(role) => role && props.onChange(role as Role)}
      comboboxProps={{ width: 320, position: "bottom-end" }}
      maxDropdownHeight={280}
      renderOption={({ option }) => (
        <div>
          <Text size="sm">{option.label}</Text>
          <Hint>{ROLES[option.value as Role]}</Hint>
        </div>
      )}
    />
  );
}
