import { Stack } from "@mantine/core";
import type { Result } from "../api/types";
import { Notes } from "../ui/Notes";
import { LineageLink } from "./LineageLink";
import { SameRun } from "./SameRun";

/** Under a kept table: what else its run made, what was left out, and its lineage. */
export function TableFooter({ result }: { result: Result }) {
  if (!result.table || result.live) return null;
  return (
    <Stack gap="sm" maw={480}>
      <SameRun result={result} />
      <Notes notes={result.notes} />
      <LineageLink resultId={result.id} />
    </Stack>
  );
}
