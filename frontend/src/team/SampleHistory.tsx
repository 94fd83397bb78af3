import { Badge, Button, Group, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import type { Geometry } from "geojson";
import { History } from "lucide-react";
import { api, call } from "../api/client";
import type { Schemas } from "../api/types";
import { changeSamples } from "../samples/actions";
import { getClasses } from "../samples/classes";
import type { SampleValue } from "../samples/queue/changes";
import { getSets } from "../samples/sets";
import { sampleQueue, useQueue } from "../samples/store";
import { Dialog } from "../ui/Dialog";
import { moment } from "../ui/format";
import { inProject, useProjectQuery } from "../workspace/project";
import { canEdit } from "./rights";
import { SampleVersion, sharedFrame } from "./SampleVersion";

type Version = Schemas["SampleVersion"];
const ROUTE = "/api/v1/projects/{project_id}/samples/{sample_id}";

/** Oldest first. */
export function useSampleHistory(key: string): Version[] | undefined {
  const sample_id = useQueue((queue) => queue.idOf(key));
  const revision = useQueue((queue) => queue.revisionOf(key));
  return useProjectQuery(["sample-history", sample_id, revision], {
    queryFn: () => call(api.GET(`${ROUTE}/history`, inProject({ sample_id: sample_id as number }))),
    enabled: !!sample_id,
    placeholderData: (earlier, query) =>
      query?.queryKey.at(-2) === sample_id ? earlier : undefined,
    gcTime: 0,
  }).data;
}

export function byline(version: Version): string {
  return `${version.author ?? "Unknown author"}, ${moment(version.updated_at)}`;
}

function stateOf({ geometry, class_id, set_id, name }: Version): SampleValue {
  return { geometry: geometry as Geometry, class_id, set_id, name };
}

/** Names the sample's author, and opens its history. */
export function SampleHistory({ sampleKey }: { sampleKey: string }) {
  const history = useSampleHistory(sampleKey);
  const [opened, { open, close }] = useDisclosure();
  const author = history?.[0]?.author;
  return (
    <>
      <Button
        size="compact-xs"
        variant="subtle"
        color="gray"
        fw={400}
        w={96}
        justify="start"
        leftSection={<History size={14} />}
        aria-label={author ? `History of this sample by ${author}` : "History of this sample"}
        title="Its author. Opens its history."
        disabled={!history}
        bg="transparent"
        onClick={open}
      >
        {author ?? "History"}
      </Button>
      {opened && history && (
        <Dialog onClose={close} title="History of this sample" size="md">
          <Versions sampleKey={sampleKey} history={history} />
        </Dialog>
      )}
    </>
  );
}

function Versions({ sampleKey, history }: { sampleKey: string; history: Version[] }) {
  const draw = sharedFrame(history.map(({ geometry }) => geometry as Geometry));
  const restore = useMutation({
    async mutationFn(version: Version) {
      const has = (rows: { id: number }[], id: number) => rows.some((row) => row.id === id);
      if (has(getClasses(), version.class_id) && has(getSets(), version.set_id))
        return changeSamples([sampleKey], stateOf(version));
      // Only the server can bring back a deleted class or set.
      await sampleQueue().flush();
      const request = inProject({ sample_id: sampleQueue().idOf(sampleKey) as number });
      const body = { to_revision: version.revision, revision: sampleQueue().revisionOf(sampleKey) };
      await call(api.POST(`${ROUTE}/restore`, { ...request, body }));
    },
  });
  return (
    <Stack component="ol" gap="sm" p={0} m={0}>
      {history.toReversed().map((version, age) => (
        <Group component="li" key={version.revision} justify="space-between" wrap="nowrap">
          <SampleVersion
            value={version.deleted ? null : stateOf(version)}
            draw={draw}
            size={60}
            caption={byline(version)}
          />
          {age === 0 && (
            <Badge variant="light" flex="none">
              Now
            </Badge>
          )}
          {age > 0 && !version.deleted && canEdit() && (
            <Button
              size="xs"
              variant="default"
              flex="none"
              aria-label={`Restore version ${version.revision}`}
              onClick={() => restore.mutate(version)}
            >
              Restore
            </Button>
          )}
        </Group>
      ))}
    </Stack>
  );
}
