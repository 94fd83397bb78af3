import { Button, Group, Progress, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { useSession } from "../account/session";
import type { Job, Schemas } from "../api/types";
import { canEdit } from "../team/rights";
import { duration } from "../ui/format";
import { Hint } from "../ui/Section";
import { useUploads } from "../uploads/upload";
import { cancelJob, useJobs, useOtherJobs } from "./jobs";

/** Steps are weighted roughly, so near the end a slow one would read “6 s left” for minutes. */
const ESTIMATED_UP_TO = 0.9;
const MAX_OTHERS = 3;

export function JobTray() {
  const me = useSession().data;
  const { jobs } = useJobs();
  const others = useOtherJobs().jobs.filter(({ id }) => !jobs[id]);
  const { transfers } = useUploads();
  const shown: (Job & Partial<Schemas["JobUnderWay"]>)[] = [
    ...Object.values(jobs),
    ...others.slice(0, MAX_OTHERS),
  ];
  return (
    <section className="job-tray" aria-label="Jobs">
      {transfers.map(({ id, ...transfer }) => (
        <Task key={id} {...transfer} />
      ))}
      {shown.map((job) => (
        <Task
          key={job.id}
          name={job.user && job.user_id !== me?.id ? `${job.user}: ${job.name}` : job.name}
          progress={job.progress}
          message={job.state === "queued" ? "Waiting for a worker" : job.message}
          cancel={canEdit() ? () => cancelJob(job.id) : undefined}
        />
      ))}
      {others.length > MAX_OTHERS && (
        <Group className="floating" px="sm" py={6}>
          <Hint>More jobs are waiting.</Hint>
        </Group>
      )}
    </section>
  );
}

interface TaskProps {
  name: string;
  progress: number;
  message?: string | null;
  cancel?: () => void;
}

/** Judged by the pace seen here, since the server's clock may differ from the browser's. */
function useSecondsLeft(progress: number): number | undefined {
  const [first, setFirst] = useState<{ progress: number; time: number }>();
  if (!first && progress > 0) setFirst({ progress, time: performance.now() });
  if (!first || progress <= first.progress) return undefined;
  const seconds = (performance.now() - first.time) / 1000;
  return (seconds * (1 - progress)) / (progress - first.progress);
}

function Task({ name, progress, message, cancel }: TaskProps) {
  const left = useSecondsLeft(progress);
  return (
    <Stack className="floating" gap={6} px="sm" py={10} miw={0}>
      <Group justify="space-between" wrap="nowrap" gap="xs">
        <Text size="sm" fw={500} truncate>
          {name}
        </Text>
        {cancel && (
          <Button size="compact-xs" variant="default" flex="none" onClick={cancel}>
            Cancel
          </Button>
        )}
      </Group>
      <Progress
        size="sm"
        aria-label={name}
        value={progress ? progress * 100 : 100}
        animated={!progress}
        opacity={progress ? 1 : 0.35}
        transitionDuration={progress ? 300 : 0}
        key={Number(!progress)}
      />
      <Group justify="space-between" wrap="nowrap" gap="xs" c="dimmed">
        <Text size="xs" truncate>
          {message || "Working"}
        </Text>
        <Text size="xs" className="numeric" flex="none">
          {Math.floor(progress * 100)}%
          {left && progress < ESTIMATED_UP_TO ? ` · ${duration(left)} left` : ""}
        </Text>
      </Group>
    </Stack>
  );
}
