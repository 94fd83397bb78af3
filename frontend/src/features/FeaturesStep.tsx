import { Anchor, Checkbox, Stack } from "@mantine/core";
import { useClassifiedImage } from "../derived/sources";
import { bandOptions } from "../imagery/bands";
import { NeedsScene } from "../imagery/NeedsScene";
import { Hint, Section } from "../ui/Section";
import { chooseBands, useChosenBands } from "./chosen";

export function FeaturesStep() {
  const image = useClassifiedImage();
  const chosen = useChosenBands(image);
  if (!image) return <NeedsScene />;

  const options = bandOptions(image.bands);
  const everyBand = options.map(({ value }) => value);
  const toggleAll = (
    <Anchor
      component="button"
      size="xs"
      onClick={() => chooseBands(image, chosen ? everyBand : [])}
    >
      {chosen ? "Select all" : "Select none"}
    </Anchor>
  );
  return (
    <Section title="Bands" action={toggleAll}>
      <Checkbox.Group
        value={(chosen ?? everyBand).map(String)}
        onChange={(values) => chooseBands(image, values.map(Number))}
      >
        <Stack gap={10}>
          {options.map(({ value, label }) => (
            <Checkbox key={value} value={String(value)} label={label} />
          ))}
        </Stack>
      </Checkbox.Group>
      <Hint>
        All bands is a good start. Leave out those that say nothing of the ground, such as a quality
        band.
      </Hint>
    </Section>
  );
}
