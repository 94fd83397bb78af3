import { Anchor, Text } from "@mantine/core";
import { useClassifiedImage } from "../derived/sources";
import { plural } from "../ui/format";
import { Section } from "../ui/Section";
import { showStep } from "../workspace/frame";
import { useFeatureChoice } from "./chosen";

/** Says what the classifier will look at, once that is more or less than the image's bands. */
export function ChosenSummary() {
  const total = useClassifiedImage()?.bands.length ?? 0;
  const { bands, features = [], layers = [] } = useFeatureChoice().choice ?? {};
  if (!bands && !features.length && !layers.length) return null;
  const parts = [
    (bands ? `${bands.length} of ` : "") + plural(total, "band"),
    features.length && plural(features.length, "added feature"),
    layers.length && plural(layers.length, "other image"),
  ];
  const change = (
    <Anchor component="button" size="xs" onClick={() => showStep("features")}>
      Change
    </Anchor>
  );
  return (
    <Section title="Learns from" action={change}>
      <Text size="sm">{parts.filter(Boolean).join(", ")}</Text>
    </Section>
  );
}
