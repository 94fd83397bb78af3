import { Anchor, Button, Group, Paper, Stack, Text } from "@mantine/core";
import { SlidersHorizontal } from "lucide-react";
import { useState } from "react";
import { useClassMap, useMapTable } from "../classify/results";
import { selectResult } from "../derived/results";
import { canEdit } from "../team/rights";
import { percent, plural } from "../ui/format";
import { Hint, Section } from "../ui/Section";
import { RecipeDialog } from "./RecipeDialog";

/** A map's notes, less the one that this section shows. */
export function withoutChoice(notes: string[]): string[] {
  return notes.filter((note) => !note.startsWith("Auto chose "));
}

/** What Auto chose for the shown map, and the way to edit any map's recipe. */
export function RecipeSection() {
  const classMap = useClassMap();
  const choice = useMapTable("auto");
  const [editing, setEditing] = useState(false);
  const chosen = choice?.table.candidates[choice.table.chosen];
  if (!classMap || !(chosen || canEdit())) return null;
  const accuracy = choice?.table.accuracy;
  return (
    <Section title={chosen ? "What Auto chose" : "Recipe"}>
      {chosen && (
        <Paper p="sm" bg="var(--sunken)" bd="1px solid var(--line)" className="numeric">
          <Stack gap={5}>
            <Fact name="Features" value={chosen.features} />
            <Fact name="Classifier" value={chosen.classifier} />
            <Fact name="Smoothing" value={chosen.smoothing} />
            {accuracy && (
              <Fact
                name="Accuracy"
                value={`${percent(accuracy.overall_accuracy)}; a plain forest ${percent(choice.table.forest_accuracy)}`}
              />
            )}
          </Stack>
        </Paper>
      )}
      {accuracy && (
        <Hint>
          It tried{" "}
          <Anchor component="button" inherit onClick={() => selectResult(choice.result)}>
            {plural(choice.table.candidates.length, "recipe")}
          </Anchor>
          . The accuracy is cross-validated on ground that had no say in the choice.
        </Hint>
      )}
      {canEdit() && (
        <Button
          size="xs"
          variant="default"
          fw={500}
          leftSection={<SlidersHorizontal size={14} />}
          onClick={() => setEditing(true)}
        >
          Edit the recipe
        </Button>
      )}
      {editing && <RecipeDialog result={classMap} onClose={() => setEditing(false)} />}
    </Section>
  );
}

function Fact({ name, value }: { name: string; value: string }) {
  return (
    <Group gap={8} wrap="nowrap" align="start">
      <Text size="xs" c="dimmed" w={62} flex="none">
        {name}
      </Text>
      <Text size="xs">{value}</Text>
    </Group>
  );
}
