import { Stack } from "@mantine/core";
import { setParams } from "../app/address";
import { withoutChoice } from "../auto/RecipeSection";
import { SwipePicker } from "../compare/swipe";
import { ResultRow } from "../derived/ResultRow";
import { LineageLink } from "../templates/LineageLink";
import { Notes } from "../ui/Notes";
import { Section } from "../ui/Section";
import { useClassMap, useClassMaps } from "./results";

export function MapList() {
  const maps = useClassMaps();
  const shown = useClassMap();
  if (!shown) return null;
  return (
    <Section title="Maps" action={<LineageLink />}>
      <Stack gap={1} mx={-6}>
        {maps.map((each) => (
          <ResultRow
            key={each.id}
            result={each}
            active={each.id === shown.id}
            onPick={() => setParams({ map: each.id })}
          />
        ))}
      </Stack>
      <SwipePicker />
      <Notes notes={withoutChoice(shown.notes)} />
    </Section>
  );
}
