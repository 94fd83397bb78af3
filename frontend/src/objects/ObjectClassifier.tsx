import { Button, Select, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { inlineError } from "../api/cache";
import { api, call } from "../api/client";
import { useOperations } from "../api/operations";
import type { Classification, Result, Schemas } from "../api/types";
import { showNewMap, useClassification } from "../classify/run";
import { useClassifiers, useClassifySettings } from "../classify/settings";
import { useClassifiedImage } from "../derived/sources";
import { ParameterForm, type Values } from "../forms/ParameterForm";
import { followJob } from "../jobs/jobs";
import { sampleQueue } from "../samples/store";
import { Disclosure } from "../ui/Disclosure";
import { ErrorNote } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { pickTool } from "../workspace/frame";
import { inProject, projectStore } from "../workspace/project";
import { showOutlines } from "./segments";

type Way = NonNullable<Schemas["ObjectClassification"]["way"]>;

const WAYS: Record<Way, { label: string; hint: string }> = {
  means: {
    label: "By mean spectrum",
    hint: "Learns from the samples' pixels, and classifies each segment's means.",
  },
  majority: {
    label: "By majority of pixels",
    hint: "Classifies every pixel, and gives each segment its commonest class.",
  },
  table: {
    label: "On the attribute table",
    hint: "Learns from one row for each object. Features and extra layers add their means.",
  },
};

const useChoice = projectStore<{ way: Way; method: string; attributes: Values }>(
  { way: "means", method: "forest", attributes: {} },
  "objects",
);

/** Uses the step's image, features, samples and area. */
export function ObjectClassifier({ segments }: { segments: Result }) {
  const { way, method, attributes } = useChoice();
  const { params } = useClassifySettings();
  const { request, obstacle } = useClassification();
  const bands = useClassifiedImage()?.bands ?? [];
  const classifiers = useClassifiers().filter(
    ({ output, name }) => output === "model" && name !== "auto",
  );
  const classifier = classifiers.find(({ name }) => name === method);
  const describing = useOperations().find(({ name }) => name === "object_attributes");
  const run = useMutation({
    async mutationFn(asked: Classification) {
      const own = { segments_id: segments.id, way, method, params: params[method], attributes };
      const options = { ...inProject(), body: { ...asked, ...own } };
      pickTool("select");
      await sampleQueue().flush();
      const job = await call(
        api.POST("/api/v1/projects/{project_id}/object-classifications", options),
      );
      showNewMap(await followJob(job));
      showOutlines(false);
    },
    meta: inlineError,
  });
  return (
    <Stack gap={8}>
      <Select
        size="xs"
        label="Classify objects"
        data={Object.entries(WAYS).map(([value, { label }]) => ({ value, label }))}
        value={way}
        onChange={(chosen) => chosen && useChoice.setState({ way: chosen as Way })}
      />
      <Hint>{WAYS[way].hint}</Hint>
      {way === "table" && describing && (
        <Disclosure title="Attributes">
          <ParameterForm
            operation={describing}
            bands={request?.bands?.flatMap((number) => bands[Number(number) - 1] ?? []) ?? bands}
            values={attributes}
            onChange={(changed) => useChoice.setState({ attributes: changed })}
          />
        </Disclosure>
      )}
      <Select
        size="xs"
        aria-label="Object classifier"
        data={classifiers.map(({ name, title }) => ({ value: name, label: title }))}
        value={method}
        onChange={(chosen) => chosen && useChoice.setState({ method: chosen })}
      />
      {classifier && (
        <Disclosure title="Classifier settings">
          <ParameterForm
            operation={classifier}
            bands={bands}
            minor={(name) =>
              classifiers.every(({ parameters }) => name in Object(parameters.properties))
            }
            values={params[method] ?? {}}
            onChange={(changed) =>
              useClassifySettings.setState({ params: { ...params, [method]: changed } })
            }
          />
        </Disclosure>
      )}
      <ErrorNote error={run.error} />
      {obstacle && <Hint>{obstacle}</Hint>}
      <Button
        size="xs"
        variant="light"
        disabled={!request}
        loading={run.isPending}
        onClick={() => request && run.mutate(request)}
      >
        Make the object map
      </Button>
    </Stack>
  );
}
