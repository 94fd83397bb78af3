import "./features.css";
import { Anchor, Checkbox, Stack } from "@mantine/core";
import { ImagePicker } from "../derived/ImagePicker";
import { OperationPanel } from "../derived/OperationPanel";
import type { Source } from "../derived/recipe";
import { useClassifiedImage, useStackable } from "../derived/sources";
import { FuseButton } from "../fusion/FuseButton";
import { bandOptions, lacksRoles } from "../imagery/bands";
import { NeedsScene } from "../imagery/NeedsScene";
import { SeriesButtons } from "../series/SeriesButtons";
import { canEdit } from "../team/rights";
import { plural } from "../ui/format";
import { Hint, Section } from "../ui/Section";
import { showStep } from "../workspace/frame";
import { choose, chooseBands, useChosen, useChosenBands } from "./chosen";
import { FeatureList, isFeature } from "./FeatureList";
import { RankButtons } from "./RankButtons";
import { RANKINGS } from "./rankings";

export function FeaturesStep() {
  const image = useClassifiedImage();
  if (!image) return <NeedsScene />;
  return (
    <>
      {canEdit() && (
        <>
          <ImagePicker />
          <Bands image={image} />
          <FeatureList key={image.id} image={image} />
          <RankButtons />
          <OtherLayers image={image} />
        </>
      )}
      <OperationPanel
        title="Derived layers"
        groups={["features", "fusion"]}
        elsewhere={(operation) => isFeature(operation) || operation.name in RANKINGS}
        hint="Fusion, unmixing and other layers that need a second image or samples."
      >
        <FuseButton />
        <SeriesButtons />
      </OperationPanel>
    </>
  );
}

function Bands({ image }: { image: Source }) {
  const chosen = useChosenBands(image);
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
        <Stack gap={8} className="band-choices">
          {options.map(({ value, label }) => (
            <Checkbox key={value} value={String(value)} label={label} />
          ))}
        </Stack>
      </Checkbox.Group>
      {image.binding.scene_id && lacksRoles(image.bands) && (
        <Hint>
          Indices need to know which band is which.{" "}
          <Anchor component="button" inherit onClick={() => showStep("imagery")}>
            Give the bands roles
          </Anchor>{" "}
          under Bands in the Imagery step.
        </Hint>
      )}
    </Section>
  );
}

function OtherLayers({ image }: { image: Source }) {
  const others = useStackable(image);
  const { layers } = useChosen(image);
  if (others.length === 0) return null;
  return (
    <Section title="Other images to use">
      <Checkbox.Group value={layers} onChange={(ids) => choose(image, () => ({ layers: ids }))}>
        <Stack gap={8}>
          {others.map(({ id, name, bands }) => (
            <Checkbox key={id} value={id} label={name} description={plural(bands.length, "band")} />
          ))}
        </Stack>
      </Checkbox.Group>
      <Hint>They are brought onto this image's grid. The map covers only what all of them do.</Hint>
    </Section>
  );
}
