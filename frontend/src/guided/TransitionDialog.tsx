import { Autocomplete, Button, Group, MultiSelect, Select, Table } from "@mantine/core";
import { Plus, Trash2 } from "lucide-react";
import type { Result, Schemas } from "../api/types";
import { dateOf } from "../change/dates";
import { useClassMaps } from "../classify/results";
import { showNewMap } from "../classify/run";
import { keepWithAreas } from "../cleanup/keeping";
import { recipeRun } from "../derived/recipe";
import { selectResult } from "../derived/results";
import { keep, usePreview } from "../derived/run";
import { ofResult } from "../derived/sources";
import { useScenes } from "../imagery/scenes";
import { FormDialog } from "../ui/FormDialog";
import { count } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { ErrorNote, Notes } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { projectStore } from "../workspace/project";

type Rule = Schemas["TransitionRule"];

/** Without rules, the server's defaults apply. */
const useTable = projectStore<{ ids: number[]; rules?: Rule[] }>({ ids: [] }, "transitions");
const DATES = [
  { value: "earlier", label: "The earlier" },
  { value: "later", label: "The later" },
] as const;

const nameOf = ({ earlier, later, change }: Rule) => JSON.stringify([earlier, later, change]);

export function TransitionDialog({ onClose }: { onClose: () => void }) {
  const [all, scenes] = [useClassMaps(), useScenes()];
  const { ids, rules: edited } = useTable();
  const maps = ids.flatMap((id) => all.filter((map) => map.id === id));
  const classes = [...new Set(maps.flatMap(({ legend }) => legend?.map(({ name }) => name) ?? []))];
  const inputs = { maps: maps.map(ofResult) };
  const counting = recipeRun("count_corrections", inputs, { rules: edited });
  const ready = maps.length > 1 && (edited?.every(({ to }) => to.trim()) ?? true);
  const { result, error, busy } = usePreview(ready ? counting : undefined);
  const effects = result?.table?.type === "corrections" ? result.table.effects : undefined;
  const rules = edited ?? [...new Map(effects?.map(({ rule }) => [nameOf(rule), rule])).values()];
  const setRules = (changed: Rule[] | undefined) => useTable.setState({ rules: changed });
  const pairs = new Set(effects?.map((one) => `${one.earlier_map} to ${one.later_map}`));

  function option(map: Result) {
    const date = dateOf(map, scenes);
    return { value: map.id, label: date ? `${map.name} · ${date}` : map.name };
  }

  function addRule() {
    const [earlier = "", later = earlier] = classes;
    setRules([...rules, { earlier, later, change: "later", to: earlier }]);
  }

  async function correct() {
    if (!ready) throw new Error("Choose two maps or more, and complete each rule.");
    const table = await keep(counting, "Pixels changed by each rule");
    for (const [place, { name }] of maps.entries()) {
      const run = recipeRun("correct_transitions", inputs, { rules: edited, which: place + 1 });
      showNewMap(await keepWithAreas(run, `${name.slice(0, 180)}, corrected`));
    }
    selectResult(table);
  }

  return (
    <FormDialog
      title="Correct dates"
      verb="Correct the maps"
      size="xl"
      onSubmit={correct}
      onClose={onClose}
    >
      <MultiSelect
        label="Maps of the same place"
        description="They are taken in date order. Choose undated maps from the earliest to the latest."
        placeholder={maps.length < 2 ? "Choose two or more" : undefined}
        data={all.map(option)}
        value={maps.map(({ id }) => id)}
        onChange={(chosen) => useTable.setState({ ids: chosen })}
      />
      {rules.length > 0 && (
        <Table
          layout="fixed"
          fz="xs"
          aria-label="Transitions"
          horizontalSpacing={4}
          verticalSpacing={4}
        >
          <Table.Thead>
            <Table.Tr>
              {["Earlier class", "Later class", "Which is wrong", "It becomes", "Pixels", ""].map(
                (title, n) => (
                  <Table.Th
                    key={title}
                    ta={n < 4 ? "left" : "right"}
                    w={[160, 160, 130, 160, 80, 36][n]}
                  >
                    {title}
                  </Table.Th>
                ),
              )}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {[...rules.entries()].map(([place, rule]) => (
              <RuleRow
                key={place}
                {...{ rule, classes, place }}
                pixels={effects
                  ?.filter((one) => nameOf(one.rule) === nameOf(rule))
                  .reduce((sum, one) => sum + one.pixels, 0)}
                onChange={(...changed) => setRules(rules.toSpliced(place, 1, ...changed))}
              />
            ))}
          </Table.Tbody>
        </Table>
      )}
      {maps.length > 1 && (
        <Group gap="xs">
          <Button
            size="xs"
            variant="default"
            fw={500}
            leftSection={<Plus size={14} />}
            disabled={!edited && busy}
            onClick={addRule}
          >
            Add a rule
          </Button>
          {edited && (
            <Button size="xs" variant="subtle" onClick={() => setRules(undefined)}>
              Restore defaults
            </Button>
          )}
          <Hint>{busy ? "Counting…" : [...pairs].join(", then ")}</Hint>
        </Group>
      )}
      {rules.length ? <ErrorNote error={error} /> : error && <Hint>{error.message}</Hint>}
      <Notes notes={result?.notes} />
    </FormDialog>
  );
}

interface RowProps {
  rule: Rule;
  place: number;
  classes: string[];
  pixels: number | undefined;
  /** With no rule, it removes this one. */
  onChange: (...rule: Rule[]) => void;
}

function RuleRow({ rule, place, classes, pixels, onChange }: RowProps) {
  const field = (name: keyof Rule, label: string) => ({
    size: "xs",
    "aria-label": `${label} of rule ${place + 1}`,
    onChange: (value: string | null) => onChange({ ...rule, [name]: value }),
  });
  const including = (name: string) => [...new Set([...classes, name])];
  return (
    <Table.Tr>
      <Table.Td>
        <Select
          {...field("earlier", "Earlier class")}
          data={including(rule.earlier)}
          value={rule.earlier}
        />
      </Table.Td>
      <Table.Td>
        <Select
          {...field("later", "Later class")}
          data={including(rule.later)}
          value={rule.later}
        />
      </Table.Td>
      <Table.Td>
        <Select {...field("change", "Wrong date")} data={DATES} value={rule.change} />
      </Table.Td>
      <Table.Td>
        <Autocomplete
          {...field("to", "New class")}
          data={classes}
          filter={({ options }) => options}
          value={rule.to}
        />
      </Table.Td>
      <Table.Td ta="right">{pixels === undefined ? "–" : count(pixels)}</Table.Td>
      <Table.Td>
        <IconButton icon={Trash2} label={`Remove rule ${place + 1}`} onClick={() => onChange()} />
      </Table.Td>
    </Table.Tr>
  );
}
