/** What the sections of the administration page share. */
import { Group, Paper, Stack, Table, Title } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { queryClient } from "../api/cache";
import { quantity } from "../ui/format";

export const refreshAdministration = () => queryClient.invalidateQueries({ queryKey: ["admin"] });

/** Runs any action, shows its error, and fetches the page's data again. */
export function useAction() {
  return useMutation({
    mutationFn: (action: () => Promise<unknown>) => action(),
    onSettled: refreshAdministration,
  }).mutate;
}

export function bytes(size: number): string {
  const [unit, name] = size >= 1e9 ? [1e9, "GB"] : [1e6, "MB"];
  return `${quantity(Math.round((size / unit) * 10) / 10)} ${name}`;
}

export function Card(props: { title: string; actions?: ReactNode; children: ReactNode }) {
  return (
    <Paper component="section" aria-label={props.title} withBorder p="lg">
      <Stack gap="sm">
        <Group justify="space-between">
          <Title order={3} size="h5">
            {props.title}
          </Title>
          <Group gap="xs">{props.actions}</Group>
        </Group>
        {props.children}
      </Stack>
    </Paper>
  );
}

/** Each row begins with its key. */
export function Rows({
  head,
  rows,
}: {
  head: string[];
  rows: [string | number, ...ReactNode[]][];
}) {
  return (
    <Table className="figures">
      <Table.Thead>
        <Table.Tr>
          {head.map((title) =>
            title ? <Table.Th key={title}>{title}</Table.Th> : <Table.Td key="" />,
          )}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {rows.map(([key, ...cells]) => (
          <Table.Tr key={key}>
            {head.map((title, at) => (
              <Table.Td
                key={title}
                pl={at ? 28 : 0}
                style={{ overflow: "hidden", textOverflow: "ellipsis" }}
              >
                {cells[at]}
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
