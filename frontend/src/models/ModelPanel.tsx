import { Anchor, Group, Loader, Stack, Table, Text } from "@mantine/core";
import { Network } from "lucide-react";
import { useMemo } from "react";
import { api, call } from "../api/client";
import type { components } from "../api/schema.gen";
import type { Result } from "../api/types";
import { useClassMap } from "../classify/results";
import { Disclosure } from "../ui/Disclosure";
import { Empty } from "../ui/Empty";
import { count, percent, plural, sentence } from "../ui/format";
import { LineChart } from "../ui/LineChart";
import { ErrorNote } from "../ui/Notes";
import { Hint, Section } from "../ui/Section";
import { ClassLabel } from "../ui/Swatch";
import { inProject, useProjectQuery } from "../workspace/project";
import { hasModel, inspectModel, usePickedModel } from "./library";

type Details = components["schemas"]["ModelDetails"];
const CURVES = [
  { name: "Training", colour: "#0072b2", key: "training_error" },
  { name: "Held back", colour: "#e69f00", key: "validation_error" },
] as const;

export function ModelPanel() {
  const map = useClassMap();
  const picked = usePickedModel();
  const result = picked ?? (map && hasModel(map) ? map : undefined);
  if (!result)
    return (
      <Empty icon={Network}>
        What a model has learnt appears here, for a saved model or a map that one model made.
      </Empty>
    );
  return (
    <Stack gap="md">
      <Group justify="space-between" wrap="nowrap">
        <Text size="sm" c="dimmed" truncate>
          {result.name}
        </Text>
        {picked && map && (
          <Anchor component="button" size="xs" flex="none" onClick={() => inspectModel()}>
            Show the map's
          </Anchor>
        )}
      </Group>
      <Learnt result={result} />
    </Stack>
  );
}

function Learnt({ result }: { result: Result }) {
  const route = "/api/v1/projects/{project_id}/results/{result_id}/model";
  const { data, error } = useProjectQuery(["model", result.id], {
    queryFn: () => call(api.GET(route, inProject({ result_id: result.id }))),
    staleTime: Infinity,
  });
  if (!data) return error ? <ErrorNote error={error} /> : <Loader size="sm" />;
  const settings = Object.entries(data.params).filter(([, value]) => value !== null);
  return (
    <>
      <Classes details={data} />
      {data.tuning.length > 0 && <Tuning details={data} />}
      {data.curve.length > 0 && <Curve details={data} />}
      {data.rules.length > 0 && <Rules details={data} />}
      <Disclosure title={plural(data.bands.length, "band")}>
        <Hint>{data.bands.join(", ")}</Hint>
      </Disclosure>
      <Disclosure title="Parameters">
        <Figures
          head={["Parameter", "Value"]}
          body={settings.map(([name, value]) => [
            sentence(name),
            typeof value === "string" ? value : JSON.stringify(value),
          ])}
        />
      </Disclosure>
    </>
  );
}

function Figures(data: NonNullable<Table.Props["data"]>) {
  return <Table className="figures" fz="xs" data={data} />;
}

function Classes({ details: { title, classes } }: { details: Details }) {
  const part = (["categories", "support_vectors"] as const).find(
    (key) => classes[0]?.[key] != null,
  );
  return (
    <Section title={title}>
      <Figures
        head={["Class", "Training pixels", ...(part ? [sentence(part)] : [])]}
        body={classes.map((each) => [
          <ClassLabel key={each.name} {...each} />,
          count(each.pixels),
          ...(part ? [count(each[part] ?? 0)] : []),
        ])}
      />
      {part === "categories" && (
        <Hint>Nearly as many categories as pixels would mean that it has memorised them.</Hint>
      )}
    </Section>
  );
}

function Tuning({ details: { tuning } }: { details: Details }) {
  return (
    <Section title="Tuning">
      <Figures
        head={["Setting", "Right"]}
        body={tuning.slice(0, 6).map((trial) => [sentence(trial.setting), percent(trial.accuracy)])}
      />
      <Hint>
        The best of {plural(tuning.length, "setting")}, on held-out training samples. The first is
        used. Choosing it flatters its score, so see Assess for the map's accuracy.
      </Hint>
    </Section>
  );
}

function Curve({ details: { curve, kept_epoch } }: { details: Details }) {
  const epochs = useMemo(() => curve.map(({ epoch }) => count(epoch)), [curve]);
  const lines = useMemo(
    () => CURVES.map(({ colour, key }) => ({ colour, values: curve.map((at) => at[key]) })),
    [curve],
  );
  return (
    <Section title="Learning curve">
      <LineChart label="Error by epoch" categories={epochs} lines={lines} />
      <Group gap="md" fz="xs">
        {CURVES.map(({ name, colour }) => (
          <ClassLabel key={name} name={name} colour={colour} />
        ))}
      </Group>
      <Hint>
        Mean error by epoch. The weights of epoch {count(kept_epoch ?? 0)} were kept, of{" "}
        {epochs.at(-1)}.
      </Hint>
    </Section>
  );
}

function Rules({ details: { rules, rule_count } }: { details: Details }) {
  return (
    <Section title={plural(rule_count, "rule")}>
      {rules.map((rule) => (
        <div key={rule.conditions.join()}>
          <Group justify="space-between" wrap="nowrap" fz="sm" fw={500}>
            <ClassLabel name={rule.name} colour={rule.colour} />
            <Text span size="xs" c="dimmed" flex="none">
              {plural(rule.pixels, "pixel")}, {percent(rule.purity)} right
            </Text>
          </Group>
          {rule.conditions.map((condition, index) => (
            <Text key={condition} size="xs" pl={22} className="numeric">
              <Text span inherit c="dimmed">
                {index ? "and " : "if "}
              </Text>
              {condition}
            </Text>
          ))}
        </div>
      ))}
      {rule_count > rules.length && <Hint>These are the rules with the most pixels.</Hint>}
    </Section>
  );
}
