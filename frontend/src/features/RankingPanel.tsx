import { Anchor, Group, SegmentedControl } from "@mantine/core";
import { ChartBarDecreasing } from "lucide-react";
import { useOperations } from "../api/operations";
import type { Result } from "../api/types";
import { downloadAddress } from "../classify/results";
import { useClassifiedImage } from "../derived/sources";
import type { Schema } from "../forms/fields";
import { ParameterForm } from "../forms/ParameterForm";
import { Disclosure } from "../ui/Disclosure";
import { Empty } from "../ui/Empty";
import { percent } from "../ui/format";
import { ErrorNote, Note, Notes } from "../ui/Notes";
import { Hint, Section } from "../ui/Section";
import { Bars, divergence, MOST_DIVERGENCE } from "./Bars";
import type { RankingOp } from "./chosen";
import { RankButton } from "./RankButtons";
import { RANKINGS, useRanking, useRankingView } from "./rankings";
import { TextureRanking } from "./TextureRanking";

export function RankingPanel() {
  const { op } = useRankingView();
  const { result, dated, obstacle, error } = useRanking(op);
  return (
    <>
      <SegmentedControl
        size="xs"
        flex="none"
        aria-label="Kind of ranking"
        data={Object.entries(RANKINGS).map(([value, { tab }]) => ({ value, label: tab }))}
        value={op}
        onChange={(value) => useRankingView.setState({ op: value as RankingOp })}
      />
      <ErrorNote error={error} />
      {dated && (
        <Note tone="warning">The samples or features have changed since this ranking.</Note>
      )}
      {result ? (
        <>
          <Ranking table={result.table} />
          {op !== "best_textures" && <Notes notes={result.notes} />}
          <Group justify="space-between">
            <RankButton op={op} size="xs">
              Run again
            </RankButton>
            <Anchor size="xs" href={downloadAddress(result, "csv")} download>
              Download CSV
            </Anchor>
          </Group>
        </>
      ) : (
        <Empty icon={ChartBarDecreasing} action={<RankButton op={op} />}>
          {RANKINGS[op].about} {obstacle}
        </Empty>
      )}
      {op === "best_textures" && <SearchOptions />}
    </>
  );
}

function Ranking({ table }: Pick<Result, "table">) {
  if (table?.type === "texture_ranking") return <TextureRanking table={table} />;
  if (table?.type === "feature_importance") {
    const bars = table.features.map(({ band, name, importance }) => ({
      key: band,
      name,
      value: importance,
    }));
    return (
      <Section title="Importance in a random forest">
        <Bars label="Importance" bars={bars} most={bars[0]?.value || 1} format={percent} />
        <Hint>
          Each one's share of the decrease in impurity. Features that repeat each other split their
          share. To leave one out, untick it in the Features step.
        </Hint>
      </Section>
    );
  }
  if (table?.type !== "feature_ranking") return null;
  const chart = (label: string, ranked: typeof table.alone, joined = "") => (
    <Bars
      label={label}
      most={MOST_DIVERGENCE}
      format={divergence}
      bars={ranked.map(({ band, name, transformed_divergence: value }, place) => ({
        key: band,
        name: place ? joined + name : name,
        value,
      }))}
    />
  );
  return (
    <>
      <Section title="Best together">
        {chart("Best together", table.together, "+ ")}
        <Hint>
          Mean transformed divergence, up to 2000, as each is added. Above 1900 is good, and below
          1700 poor.
        </Hint>
      </Section>
      <Section title="Each alone">{chart("Each alone", table.alone)}</Section>
    </>
  );
}

function SearchOptions() {
  const operation = useOperations().find(({ name }) => name === "best_textures");
  const { search } = useRankingView();
  const image = useClassifiedImage();
  if (!operation || !image) return null;
  // The step's ticked bands are searched, and the panel has its own size of picture.
  const schema = operation.parameters as Schema;
  const { bands: _bands, thumbnail_px: _side, ...properties } = schema.properties ?? {};
  return (
    <Disclosure title="Search options">
      <ParameterForm
        operation={{ ...operation, parameters: { ...schema, properties } }}
        bands={image.bands}
        values={search}
        onChange={(values) => useRankingView.setState({ search: values })}
      />
    </Disclosure>
  );
}
