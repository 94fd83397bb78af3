import { Button, Code, Group, Paper, Stack, Table, Text, TextInput, Title } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { all, api, call } from "../api/client";
import { Page } from "../app/Page";
import { Copyable } from "../ui/Copyable";
import { confirm } from "../ui/confirm";
import { day } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { ErrorNote } from "../ui/Notes";

export function Tokens() {
  const [name, setName] = useInputState("");
  const tokens = useQuery({
    queryKey: ["tokens"],
    queryFn: () => all((query) => api.GET("/api/v1/tokens", { params: { query } })),
  });
  const create = useMutation({
    mutationFn: () => call(api.POST("/api/v1/tokens", { body: { name } })),
    onSuccess: () => {
      setName("");
      return tokens.refetch();
    },
  });
  const revoke = useMutation({
    mutationFn: (token_id: number) =>
      call(api.DELETE("/api/v1/tokens/{token_id}", { params: { path: { token_id } } })),
    onSuccess: () => {
      create.reset();
      return tokens.refetch();
    },
  });

  return (
    <Page title="API tokens">
      <Stack gap={6}>
        <Title order={2}>API tokens</Title>
        <Text c="dimmed">
          A token lets a script or a notebook act as you. Pass it to{" "}
          <Code>vereda.client.Client</Code>, or send it as <Code>Authorization: Bearer TOKEN</Code>.
        </Text>
      </Stack>
      <Paper withBorder p="lg">
        <Stack>
          <form
            onSubmit={(event) => {
              event.preventDefault();
              create.mutate();
            }}
          >
            <Group align="flex-end" gap="xs">
              <TextInput
                label="Token name"
                placeholder="Where you will use it"
                required
                withAsterisk={false}
                w={320}
                value={name}
                onChange={setName}
              />
              <Button type="submit" loading={create.isPending}>
                Create token
              </Button>
            </Group>
          </form>
          {create.data && (
            <Stack gap={6}>
              <Text size="sm" fw={500}>
                Copy it now: it is shown only once.
              </Text>
              <Copyable label="new token" text={create.data.secret} />
            </Stack>
          )}
          <ErrorNote error={tokens.error} />
          {!!tokens.data?.length && (
            <Table>
              <Table.Thead>
                <Table.Tr>
                  <Table.Th>Name</Table.Th>
                  <Table.Th>Created</Table.Th>
                  <Table.Th colSpan={2}>Expires</Table.Th>
                </Table.Tr>
              </Table.Thead>
              <Table.Tbody>
                {tokens.data.map((token) => (
                  <Table.Tr key={token.id}>
                    <Table.Td>{token.name}</Table.Td>
                    <Table.Td>{day(token.created_at)}</Table.Td>
                    <Table.Td>{token.expires_at ? day(token.expires_at) : "Never"}</Table.Td>
                    <Table.Td ta="right">
                      <IconButton
                        icon={Trash2}
                        label={`Revoke ${token.name}`}
                        onClick={() =>
                          confirm({
                            title: `Revoke “${token.name}”?`,
                            consequence: "Scripts that use this token will stop working.",
                            verb: "Revoke",
                            onConfirm: () => revoke.mutate(token.id),
                          })
                        }
                      />
                    </Table.Td>
                  </Table.Tr>
                ))}
              </Table.Tbody>
            </Table>
          )}
        </Stack>
      </Paper>
    </Page>
  );
}
