import { Anchor, Badge, Group, Select, Stack } from "@mantine/core";
import { Pencil, Scale } from "lucide-react";
import { useState } from "react";
import { setParams } from "../app/address";
import { BASES } from "../assess/accuracy";
import { downloadAddress } from "../classify/results";
import { ResultDialog } from "../derived/ResultDialog";
import { canEdit } from "../team/rights";
import { LineageLink } from "../templates/LineageLink";
import { SameRun } from "../templates/SameRun";
import { Empty } from "../ui/Empty";
import { moment } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Note, Notes } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { ClassTable } from "./ClassTable";
import { CompareButton } from "./CompareButton";
import { useComparison, useComparisons } from "./comparisons";
import { EntryTable } from "./EntryTable";
import { PairedTests } from "./PairedTests";
import { bestEntry } from "./ranking";
import { SwipePicker } from "./swipe";
import "./compare.css";

export function ComparisonPanel() {
  const comparisons = useComparisons();
  const comparison = useComparison();
  const [editing, setEditing] = useState(false);
  const best = comparison?.table.entries[bestEntry(comparison.table)]?.accuracy;
  if (!comparison || !best)
    return (
      <Empty icon={Scale} action={<CompareButton />}>
        Try several classifiers and feature sets on the same samples, and see which really differ.
      </Empty>
    );
  return (
    <Stack gap="md" className="comparison" key={comparison.id}>
      <Group gap="xs" wrap="nowrap">
        <Select
          aria-label="Comparison"
          size="xs"
          flex={1}
          data={comparisons.map(({ id, name, created_at }) => ({
            value: id,
            label: `${name} · ${moment(created_at)}`,
          }))}
          value={comparison.id}
          onChange={(id) => setParams({ comparison: id ?? undefined })}
        />
        {canEdit() && (
          <IconButton icon={Pencil} label="Rename or delete" onClick={() => setEditing(true)} />
        )}
        <Badge variant="light" color={BASES[best.basis].colour} tt="none" fw={600} lts={0}>
          {BASES[best.basis].label}
        </Badge>
      </Group>
      {comparison.stale && (
        <Note tone="warning">A scene or the samples have changed since this comparison.</Note>
      )}
      <Stack gap={8}>
        <EntryTable comparison={comparison} />
        <Hint>
          Lines are 95% intervals. A hollow dot is significantly behind the best entry, whose own
          figure is a little flattered by being the best.
        </Hint>
      </Stack>
      <SameRun result={comparison} />
      <SwipePicker />
      <PairedTests table={comparison.table} />
      <ClassTable table={comparison.table} />
      <Hint>{best.explanation}</Hint>
      <Notes notes={comparison.notes} />
      <Group justify="space-between">
        <Anchor size="xs" href={downloadAddress(comparison, "csv")} download>
          Download the table as CSV
        </Anchor>
        <LineageLink resultId={comparison.id} />
      </Group>
      {editing && <ResultDialog result={comparison} onClose={() => setEditing(false)} />}
    </Stack>
  );
}
