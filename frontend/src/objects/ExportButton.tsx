import { Button, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { inlineError } from "../api/cache";
import { api, call } from "../api/client";
import type { Result } from "../api/types";
import { useClassMap } from "../classify/results";
import { useFeatureChoice } from "../features/chosen";
import { followJob } from "../jobs/jobs";
import { download } from "../ui/download";
import { ErrorNote } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { inProject } from "../workspace/project";

export function ExportButton({ segments }: { segments: Result }) {
  const shown = useClassMap();
  const map = shown?.scene_ids.some((id) => segments.scene_ids.includes(id)) ? shown : undefined;
  const layers = useFeatureChoice().choice?.layers ?? [];
  const save = useMutation({
    async mutationFn() {
      const request = inProject({ result_id: segments.id });
      const route = "/api/v1/projects/{project_id}/results/{result_id}/object-exports";
      const job = await followJob(
        await call(api.POST(route, { ...request, body: { map_id: map?.id, layers } })),
      );
      const href = `api/v1/projects/${request.params.path.project_id}/object-exports/${job.id}`;
      download(href);
    },
    meta: inlineError,
  });
  return (
    <Stack gap={4}>
      <Button
        size="xs"
        variant="default"
        fw={500}
        leftSection={<Download size={14} />}
        loading={save.isPending}
        onClick={() => save.mutate()}
      >
        Export polygons
      </Button>
      <Hint>
        A GeoPackage with each object's attributes{map && `, and its class on “${map.name}”`}.
      </Hint>
      <ErrorNote error={save.error} />
    </Stack>
  );
}
