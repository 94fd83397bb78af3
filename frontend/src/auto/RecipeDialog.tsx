import { Accordion, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useState } from "react";
import { api, call } from "../api/client";
import { useOperations } from "../api/operations";
import type { Result } from "../api/types";
import { showNewMap } from "../classify/run";
import { useSources } from "../derived/sources";
import { ParameterForm, type Values } from "../forms/ParameterForm";
import { followJob } from "../jobs/jobs";
import { FormDialog } from "../ui/FormDialog";
import { showError } from "../ui/notify";
import { Hint } from "../ui/Section";
import { inProject } from "../workspace/project";

export function RecipeDialog({ result, onClose }: { result: Result; onClose: () => void }) {
  const operations = useOperations();
  const scene = useSources().find(({ binding }) => binding.scene_id === result.scene_ids[0]);
  const [name, setName] = useInputState(`${result.name.slice(0, 180)}, edited`);
  const [params, setParams] = useState<Record<string, Values>>({});
  const steps = result.recipe.steps.filter((step) => Object.keys(step.params ?? {}).length);

  async function start() {
    const route = "/api/v1/projects/{project_id}/results/{result_id}/revisions";
    const request = { ...inProject({ result_id: result.id }), body: { params, name } };
    const job = await call(api.POST(route, request));
    followJob(job).then(showNewMap).catch(showError);
  }

  return (
    <FormDialog
      title="Edit the recipe"
      verb="Make a new map"
      size="md"
      onSubmit={start}
      onClose={onClose}
    >
      <Hint>The new map uses the same image and samples as this one, which is kept.</Hint>
      <Accordion variant="contained" defaultValue={steps.at(-1)?.id}>
        {steps.map((step, index) => {
          const operation = operations.find((each) => each.name === step.op);
          return (
            operation && (
              <Accordion.Item key={step.id} value={step.id}>
                <Accordion.Control fz="sm">{`${index + 1}. ${operation.title}`}</Accordion.Control>
                <Accordion.Panel>
                  <ParameterForm
                    operation={operation}
                    bands={scene?.bands ?? []}
                    values={params[step.id] ?? step.params ?? {}}
                    onChange={(values) => setParams({ ...params, [step.id]: values })}
                  />
                </Accordion.Panel>
              </Accordion.Item>
            )
          );
        })}
      </Accordion>
      <TextInput label="Name" required value={name} onChange={setName} />
    </FormDialog>
  );
}
