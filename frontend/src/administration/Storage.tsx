import { Anchor, Button, NumberInput, Select, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { all, api, call } from "../api/client";
import type { Schemas } from "../api/types";
import { FormDialog } from "../ui/FormDialog";
import { plural } from "../ui/format";
import { ErrorNote, Note, Notes } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { bytes, Card, Rows, refreshAdministration } from "./parts";
import { limitOf, useQuotas } from "./Quotas";
import { useServerStatus } from "./Work";

type Stored = Schemas["ProjectStorage"];
type Report = Schemas["CleanupReport"];
const AGES = [
  { value: 30, label: "More than 30 days ago" },
  { value: 7, label: "More than 7 days ago" },
  { value: 0, label: "At any time" },
];

export function Storage() {
  const [report, setReport] = useState<Report>();
  const [editing, setEditing] = useState<Stored>();
  const [emptying, { open, close }] = useDisclosure();
  const disk = useServerStatus().data;
  const serverQuota = useQuotas().data?.project_gb;
  const { data = [], error } = useQuery({
    queryKey: ["admin", "storage"],
    queryFn: () => all((query) => api.GET("/api/v1/admin/storage", { params: { query } })),
    staleTime: 0,
  });
  const clean = (body: Partial<Schemas["Cleanup"]>) =>
    call(api.POST("/api/v1/admin/cleanup", { body })).then(setReport).then(refreshAdministration);
  const tidy = useMutation({ mutationFn: () => clean({}) });

  function row(project: Stored): Parameters<typeof Rows>[0]["rows"][0] {
    const quota = project.quota_gb ?? serverQuota;
    const over = quota && project.total_bytes > quota * 1e9;
    return [
      project.id,
      project.deleted_at ? `${project.name} (in the bin)` : project.name,
      project.owners.join(", ").slice(0, 40),
      bytes(project.scene_bytes),
      bytes(project.result_bytes),
      <Text key="total" span inherit fw={600} c={over ? "red" : undefined}>
        {bytes(project.total_bytes)}
      </Text>,
      <Anchor
        key="quota"
        component="button"
        inherit
        title={`Set the quota of ${project.name}`}
        onClick={() => setEditing(project)}
      >
        {quota ? bytes(quota * 1e9) : "No limit"}
      </Anchor>,
    ];
  }

  return (
    <Card
      title="Storage"
      actions={
        <>
          <Button
            size="xs"
            variant="default"
            loading={tidy.isPending}
            onClick={() => tidy.mutate()}
          >
            Remove unused files
          </Button>
          <Button size="xs" variant="default" onClick={open}>
            Empty the bin…
          </Button>
        </>
      }
    >
      {disk && (
        <Hint>
          {bytes(disk.free_bytes)} of the disk’s {bytes(disk.disk_bytes)} are free. What is in the
          bin takes its room until the bin is emptied.
        </Hint>
      )}
      <ErrorNote error={error} />
      {report && <Note>{summary(report)}</Note>}
      <Notes notes={report?.notes} />
      <Rows
        head={["Project", "Owners", "Scenes", "Results", "Total", "Quota"]}
        rows={data.toSorted((a, b) => b.total_bytes - a.total_bytes).map(row)}
      />
      {editing && <QuotaDialog project={editing} onClose={() => setEditing(undefined)} />}
      {emptying && <EmptyBin projects={data} clean={clean} onClose={close} />}
    </Card>
  );
}

function summary(report: Report): string {
  const removed = (["project", "scene", "result", "sample"] as const)
    .filter((kind) => report[`${kind}s`])
    .map((kind) => plural(report[`${kind}s`], kind));
  return `Freed ${bytes(report.freed_bytes)}.${removed.length ? ` Emptied from the bin: ${removed.join(", ")}.` : ""}`;
}

function QuotaDialog({ project, onClose }: { project: Stored; onClose: () => void }) {
  const [typed, setTyped] = useState<string | number>(project.quota_gb ?? "");
  const request = {
    params: { path: { project_id: project.id } },
    body: { quota_gb: limitOf(typed) },
  };
  const save = () =>
    call(api.PATCH("/api/v1/admin/storage/{project_id}", request)).then(refreshAdministration);
  return (
    <FormDialog title={`Quota of ${project.name}`} onSubmit={save} onClose={onClose}>
      <NumberInput
        label="Storage, in GB"
        placeholder="As for every project"
        allowNegative={false}
        hideControls
        data-autofocus
        value={typed}
        onChange={setTyped}
      />
    </FormDialog>
  );
}

interface EmptyBinProps {
  projects: Stored[];
  clean: (body: Schemas["Cleanup"]) => Promise<unknown>;
  onClose: () => void;
}

function EmptyBin({ projects, clean, onClose }: EmptyBinProps) {
  const [days, setDays] = useState(30);
  const [projectId, setProjectId] = useState(0);
  const body = { empty_bin: true, older_than_days: days, project_id: projectId || null };
  return (
    <FormDialog
      title="Empty the bin"
      verb="Delete for good"
      onSubmit={() => clean(body)}
      onClose={onClose}
    >
      <Select
        label="Of"
        searchable
        data={[{ id: 0, name: "Every project" }, ...projects].map(({ id, name }) => ({
          value: id,
          label: name,
        }))}
        value={projectId}
        onChange={(id) => setProjectId(id ?? 0)}
      />
      <Select
        label="What was deleted"
        data={AGES}
        value={days}
        onChange={(age) => setDays(age ?? 30)}
      />
      <Note tone="warning">
        These projects, scenes, results and samples can then not be restored.
      </Note>
    </FormDialog>
  );
}
