import { Button, Group, Stack, Text } from "@mantine/core";
import { Check, Plus } from "lucide-react";
import type { Result } from "../api/types";
import { useClassifiedImage } from "../derived/sources";
import { Disclosure } from "../ui/Disclosure";
import { count } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Notes } from "../ui/Notes";
import { Hint, Section } from "../ui/Section";
import { Bar, divergence, MOST_DIVERGENCE } from "./Bars";
import { type Feature, featureKey, putFeatures, useChosen } from "./chosen";

type Ranking = Extract<Result["table"], { type?: "texture_ranking" }>;
type Texture = Ranking["textures"][number];

function asFeature({ name, band, measure, window, levels }: Texture): Feature {
  const params = { band, measures: [measure], window, levels };
  return { op: "glcm", params, name, bandCount: 1, used: true };
}

function useAdding(textures: Texture[]) {
  const image = useClassifiedImage();
  const present = useChosen(image)
    .features.filter(({ used }) => used)
    .map(featureKey);
  const features = textures.map(asFeature);
  return {
    added: features.every((feature) => present.includes(featureKey(feature))),
    add: () => image && putFeatures(image, features),
  };
}

function gains(baseline: number | null, score: number): boolean {
  return baseline === null || score - baseline >= 1;
}

function verdict(baseline: number | null, score: number): string {
  if (!gains(baseline, score))
    return "The bands alone separate the training samples as well. Textures may still help elsewhere.";
  const change = baseline === null ? "is" : `goes from ${divergence(baseline)} to`;
  return `Separability ${change} ${divergence(score)} of 2000 on the training samples.`;
}

export function TextureRanking({ table }: { table: Ranking }) {
  const [best, ...others] = table.combinations.map((combination) => ({
    members: combination.textures.flatMap((position) => table.textures[position] ?? []),
    score: combination.transformed_divergence,
  }));
  const { added, add } = useAdding(best?.members ?? []);
  if (!best) return null;
  return (
    <>
      <Section title="Best combination">
        <div className="texture-winners">
          {best.members.map((texture) => (
            <figure key={texture.name + texture.band}>
              <Thumbnail texture={texture} />
              <figcaption>{texture.name}</figcaption>
            </figure>
          ))}
        </div>
        <Hint>{verdict(table.baseline, best.score)} Assess the map to see what they gain.</Hint>
        <Button
          variant={gains(table.baseline, best.score) ? "filled" : "default"}
          disabled={added}
          leftSection={added ? <Check size={16} /> : <Plus size={16} />}
          onClick={add}
        >
          {added ? "Added to the features" : "Add the winners"}
        </Button>
        <Notes notes={table.notes} />
        {others.length > 0 && (
          <Disclosure title="Other combinations">
            {others.map(({ members, score }) => (
              <Line key={JSON.stringify(members.map(asFeature))} textures={members} score={score} />
            ))}
          </Disclosure>
        )}
      </Section>
      <Section title={`Best ${table.textures.length} of ${count(table.candidates)} textures`}>
        <Hint>Separability of the classes, up to 2000. Above 1900 is good.</Hint>
        {table.textures.map((texture) => (
          <Line
            key={texture.name + texture.band}
            textures={[texture]}
            score={texture.transformed_divergence}
          />
        ))}
      </Section>
    </>
  );
}

function Thumbnail({ texture }: { texture: Texture }) {
  return texture.thumbnail && <img className="texture-thumbnail" src={texture.thumbnail} alt="" />;
}

function Line({ textures, score }: { textures: Texture[]; score: number }) {
  const { added, add } = useAdding(textures);
  const name = textures.map((texture) => texture.name).join(" + ");
  return (
    <Group gap={10} wrap="nowrap">
      {textures.length === 1 && textures[0] && <Thumbnail texture={textures[0]} />}
      <Stack gap={2} flex={1} miw={0}>
        <Text size="xs" fw={500} style={{ overflowWrap: "anywhere" }}>
          {name}
        </Text>
        <Group gap={8} wrap="nowrap" className="numeric" fz="xs">
          <Bar share={score / MOST_DIVERGENCE} />
          {divergence(score)}
        </Group>
      </Stack>
      <IconButton
        icon={added ? Check : Plus}
        label={added ? `${name} is added` : `Add ${name}`}
        disabled={added}
        onClick={add}
      />
    </Group>
  );
}
