import { Anchor, Badge, Button, Select, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { BookmarkPlus, HistoryIcon } from "lucide-react";
import { useState } from "react";
import { api, call } from "../api/client";
import type { Result, Schemas } from "../api/types";
import { setParams, useParam } from "../app/address";
import { useClassMap, useResults } from "../classify/results";
import { useSelectedResult } from "../derived/results";
import { canEdit } from "../team/rights";
import { Empty } from "../ui/Empty";
import { FormDialog } from "../ui/FormDialog";
import { moment, sentence } from "../ui/format";
import { ErrorNote } from "../ui/Notes";
import { Hint, Section } from "../ui/Section";
import { inProject, useProjectQuery } from "../workspace/project";
import { saveTemplate } from "./templates";
import "./templates.css";

type Lineage = Schemas["Lineage"];

const GROUPS: Record<string, string> = { map: "Maps", table: "Tables", model: "Models" };
const ROOTS: Record<string, string> = { image: "Scene", samples: "Samples" };

/** How any result was made: the one in the address, or else the shown map or layer. */
export function LineagePanel() {
  const results = useResults();
  const id = Number(useParam("lineage"));
  const [classMap, layer] = [useClassMap(), useSelectedResult()];
  const result = results.find((each) => each.id === id) ?? classMap ?? layer ?? results[0];
  const [saving, setSaving] = useState(false);
  if (!result)
    return <Empty icon={HistoryIcon}>Every map, layer and table shows here how it was made.</Empty>;
  const groups = ["Maps", "Layers", "Tables", "Models"].map((group) => ({
    group,
    items: results
      .filter(({ kind }) => (GROUPS[kind] ?? "Layers") === group)
      .map((each) => ({ value: each.id, label: each.name })),
  }));
  return (
    <Stack gap="md">
      <Stack gap={8}>
        <Select
          aria-label="Result"
          size="xs"
          data={groups}
          value={result.id}
          onChange={(lineage) => setParams({ lineage: lineage ?? undefined })}
        />
        <Hint>Made {moment(result.created_at)}.</Hint>
        {canEdit() && (
          <Button
            size="xs"
            variant="default"
            fw={500}
            leftSection={<BookmarkPlus size={14} />}
            onClick={() => setSaving(true)}
          >
            Save as a template
          </Button>
        )}
      </Stack>
      <History result={result} />
      {saving && <SaveDialog result={result} onClose={() => setSaving(false)} />}
    </Stack>
  );
}

function History({ result }: { result: Result }) {
  const route = "/api/v1/projects/{project_id}/results/{result_id}/lineage";
  const { data, error } = useProjectQuery(["results", "lineage", result.id], {
    queryFn: () => call(api.GET(route, inProject({ result_id: result.id }))),
  });
  if (!data) return <ErrorNote error={error} />;
  const roots = [...new Map(data.roots.map((root) => [root.key + root.title, root])).values()];
  return (
    <>
      <Section title="Made from">
        {roots.map((root) => (
          <div key={root.id} className="lineage-root">
            <Text size="xs" c="dimmed">
              {ROOTS[root.kind] ?? sentence(root.kind)}
            </Text>
            <Text size="sm">{root.title}</Text>
            {(root.deleted || root.changed) && (
              <Badge size="xs" variant="light" color="yellow" tt="none">
                {root.deleted ? "Deleted since" : "Edited since"}
              </Badge>
            )}
          </div>
        ))}
      </Section>
      <Section title="Steps">
        <ol className="lineage">
          {data.steps.map((step) => (
            <StepEntry key={step.id} step={step} lineage={data} />
          ))}
        </ol>
      </Section>
    </>
  );
}

function StepEntry({ step, lineage }: { step: Lineage["steps"][number]; lineage: Lineage }) {
  const [whole, setWhole] = useState(false);
  const nameOf = (id: string) =>
    lineage.roots.find((root) => root.id === id)?.title ??
    `step ${lineage.steps.findIndex((each) => each.id === id) + 1}`;
  const names = Object.keys(step.params);
  const facts = [
    ...Object.entries(step.inputs).map(([port, ids]) => [port, ids.map(nameOf).join(", ")]),
    ...(whole ? names : step.chosen).map((name) => [name, written(step.params[name])]),
  ];
  return (
    <li>
      <Text size="sm" fw={500}>
        {step.title}
      </Text>
      <dl>
        {facts.map(([name = "", value]) => (
          <div key={name}>
            <dt>{sentence(name)}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {names.length > step.chosen.length && (
        <Anchor component="button" size="xs" onClick={() => setWhole(!whole)}>
          {whole ? "Hide the defaults" : "Show the defaults"}
        </Anchor>
      )}
    </li>
  );
}

function written(value: unknown): string {
  if (value == null) return "not set";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "object") return String(value);
  const parts = Array.isArray(value)
    ? value.map(written)
    : Object.entries(value).map(([name, inner]) => `${name}: ${written(inner)}`);
  return parts.join(", ") || "none";
}

function SaveDialog({ result, onClose }: { result: Result; onClose: () => void }) {
  const [title, setTitle] = useInputState(result.name);
  return (
    <FormDialog
      title="Save as a template"
      onSubmit={() => saveTemplate(result, title)}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        description="The steps and their parameters are kept, to run on other scenes and samples."
        required
        data-autofocus
        value={title}
        onChange={setTitle}
      />
    </FormDialog>
  );
}
