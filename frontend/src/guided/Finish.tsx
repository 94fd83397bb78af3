import { Button, Group, Select } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, call } from "../api/client";
import { showNewMap } from "../classify/run";
import { followJob } from "../jobs/jobs";
import { useClasses } from "../samples/classes";
import { download } from "../ui/download";
import { Section } from "../ui/Section";
import { showPanel, showStep } from "../workspace/frame";
import { inProject } from "../workspace/project";
import { ReplayDialog } from "./dialogs";
import { type Procedure, ROUTE, whenSaved } from "./procedures";

const UNCLASSIFIED = "Unclassified";
const NODATA = " nodata";

export function Finish({ procedure, open }: { procedure: Procedure; open: boolean }) {
  const [rest, setRest] = useState<string | null>(UNCLASSIFIED);
  const [replaying, setReplaying] = useState(false);
  const names = new Set([UNCLASSIFIED, ...useClasses().map(({ name }) => name)]);
  const request = inProject({ procedure_id: procedure.id });
  const finish = useMutation({
    async mutationFn() {
      await whenSaved();
      const body = { rest: rest === NODATA ? null : rest };
      const job = await followJob(await call(api.POST(`${ROUTE}/maps`, { ...request, body })));
      showPanel(undefined);
      showStep("classify");
      showNewMap(job);
    },
  });
  const recipe = useMutation({
    async mutationFn() {
      await whenSaved();
      const text = JSON.stringify(await call(api.GET(`${ROUTE}/recipe`, request)), null, 1);
      const href = `data:application/json,${encodeURIComponent(text)}`;
      download(href, "recipe.json");
    },
  });
  if (!procedure.steps.length) return null;
  return (
    <Section title="Finish">
      {open && (
        <Select
          size="xs"
          label="What is still unassigned becomes"
          data={[...names, { value: NODATA, label: "Nodata" }]}
          value={rest}
          onChange={setRest}
        />
      )}
      <Button loading={finish.isPending} onClick={() => finish.mutate()}>
        Finish the map
      </Button>
      <Group grow gap={6}>
        <Button size="xs" variant="default" fw={500} px={4} onClick={() => setReplaying(true)}>
          Replay on another scene
        </Button>
        <Button size="xs" variant="default" fw={500} onClick={() => recipe.mutate()}>
          Download the recipe
        </Button>
      </Group>
      {replaying && <ReplayDialog procedure={procedure} onClose={() => setReplaying(false)} />}
    </Section>
  );
}
