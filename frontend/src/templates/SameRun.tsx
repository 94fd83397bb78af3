import { Anchor, Group, Text } from "@mantine/core";
import type { Result } from "../api/types";
import { setParams } from "../app/address";
import { useResults } from "../classify/results";
import { selectResult } from "../derived/results";
import { showPanel } from "../workspace/frame";

const WITH_THEIR_MAP: unknown[] = ["areas", "accuracy"];

/** Links to the other tables and layers that a workflow made with this one. */
export function SameRun({ result }: { result: Result }) {
  const others = useResults().filter(
    ({ id, job_id, kind, table }) =>
      job_id === result.job_id &&
      id !== result.id &&
      kind !== "map" &&
      !WITH_THEIR_MAP.includes(table?.type),
  );
  if (!others.length) return null;
  return (
    <Group gap="2px 12px" maw={480}>
      <Text size="xs" c="dimmed">
        From the same run:
      </Text>
      {others.toReversed().map((other) => (
        <Anchor key={other.id} component="button" size="xs" onClick={() => openResult(other)}>
          {other.name.replace(/ \(.*\)$/, "")}
        </Anchor>
      ))}
    </Group>
  );
}

export function openResult(result: Result): void {
  if (result.table?.type === "comparison") {
    setParams({ comparison: result.id });
    showPanel("comparison");
  } else {
    selectResult(result);
  }
}
