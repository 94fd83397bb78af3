import { Paper, Stack, Title } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { queryClient } from "../api/cache";
import { all, api, call } from "../api/client";
import { BinRow } from "../team/BinRow";
import { moment } from "../ui/format";

export function refreshProjects() {
  return Promise.all([
    queryClient.invalidateQueries({ queryKey: ["projects"], exact: true }),
    queryClient.invalidateQueries({ queryKey: ["binned-projects"] }),
  ]);
}

export function BinnedProjects() {
  const { data } = useQuery({
    queryKey: ["binned-projects"],
    queryFn: () => all((query) => api.GET("/api/v1/bin/projects", { params: { query } })),
    staleTime: 0,
  });
  const restore = useMutation({
    mutationFn: (project_id: number) =>
      call(
        api.POST("/api/v1/bin/projects/{project_id}/restore", { params: { path: { project_id } } }),
      ),
    onSettled: refreshProjects,
  });
  if (!data?.length) return null;
  return (
    <Stack component="section" aria-label="Bin" gap="sm">
      <Title order={2} size="h4">
        Bin
      </Title>
      <Paper withBorder p="md">
        <Stack gap="sm">
          {data.map(({ id, name, deleted_at }) => (
            <BinRow
              key={id}
              name={name}
              details={`Deleted ${moment(deleted_at)}`}
              busy={restore.isPending && restore.variables === id}
              onRestore={() => restore.mutate(id)}
            />
          ))}
        </Stack>
      </Paper>
    </Stack>
  );
}
