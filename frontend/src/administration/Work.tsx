import { Button, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, call } from "../api/client";
import { count, moment } from "../ui/format";
import { ErrorNote, Note } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { Card, Rows, useAction } from "./parts";

const QUEUES = { long: "imports and maps", quick: "previews", review: "scores and plots" };

export function useServerStatus() {
  return useQuery({
    queryKey: ["admin", "status"],
    queryFn: () => call(api.GET("/api/v1/admin/status")),
    staleTime: 0,
    refetchInterval: 3000,
  });
}

export function Work() {
  const { data, error } = useServerStatus();
  const act = useAction();
  if (!data) return <ErrorNote error={error} />;
  const { workers, jobs, unfinished_jobs } = data;
  const served = workers.flatMap(({ queues, silent }) => (silent ? [] : queues));
  const cancel = (project_id: number, job_id: number) =>
    act(() =>
      call(
        api.POST("/api/v1/projects/{project_id}/jobs/{job_id}/cancel", {
          params: { path: { project_id, job_id } },
        }),
      ),
    );
  return (
    <Stack>
      <ErrorNote error={error} />
      <Card title="Workers">
        {Object.entries(QUEUES).map(
          ([queue, work]) =>
            !served.includes(queue) && (
              <Note key={queue} tone="warning">
                No worker serves the queue “{queue}”, so {work} will wait.
              </Note>
            ),
        )}
        <Rows
          head={["Name", "Queues", "Busy", "State"]}
          rows={workers.map((worker) => [
            worker.name,
            worker.name,
            worker.queues.join(", "),
            `${worker.running} of ${worker.concurrency}`,
            worker.silent ? `Silent since ${moment(worker.last_seen)}` : "Alive",
          ])}
        />
      </Card>
      <Card title="Queue">
        {jobs.length ? (
          <Rows
            head={["Job", "Project", "User", "Submitted", "State", ""]}
            rows={jobs.map((job) => [
              job.id,
              job.name,
              job.project.slice(0, 30),
              job.user?.slice(0, 30),
              moment(job.created_at),
              job.state === "queued" ? "Waiting" : `${Math.floor(job.progress * 100)}%`,
              <Button
                key="cancel"
                size="compact-xs"
                variant="default"
                onClick={() => cancel(job.project_id, job.id)}
              >
                Cancel
              </Button>,
            ])}
          />
        ) : (
          <Hint>Nothing is running or waiting.</Hint>
        )}
        {unfinished_jobs > jobs.length && (
          <Hint>And {count(unfinished_jobs - jobs.length)} more.</Hint>
        )}
      </Card>
    </Stack>
  );
}
