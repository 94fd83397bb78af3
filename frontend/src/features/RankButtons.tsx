import { Button, type ButtonProps, Group } from "@mantine/core";
import { WandSparkles } from "lucide-react";
import { canEdit } from "../team/rights";
import { Hint, Section } from "../ui/Section";
import type { RankingOp } from "./chosen";
import { RANKINGS, useRanking } from "./rankings";

export function RankButton({ op, children, ...look }: { op: RankingOp } & ButtonProps) {
  const { obstacle, running, run } = useRanking(op);
  if (!canEdit()) return null;
  return (
    <Button variant="light" disabled={!!obstacle} loading={running} onClick={run} {...look}>
      {children ?? RANKINGS[op].action}
    </Button>
  );
}

export function RankButtons() {
  const { obstacle } = useRanking("best_textures");
  const minor = { size: "xs", variant: "default", fw: 500, px: 4 };
  return (
    <Section title="What helps most">
      <RankButton op="best_textures" leftSection={<WandSparkles size={16} />} />
      <Group gap={6} grow>
        <RankButton op="rank_features" {...minor} />
        <RankButton op="feature_importance" {...minor} />
      </Group>
      {obstacle && <Hint>{obstacle}</Hint>}
    </Section>
  );
}
