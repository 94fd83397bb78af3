import { Anchor } from "@mantine/core";
import { setParams } from "../app/address";

/** Opens a result's lineage or, given none, follows the shown map's. */
export function LineageLink({ resultId }: { resultId?: number }) {
  return (
    <Anchor
      component="button"
      size="xs"
      ta="left"
      onClick={() => setParams({ panel: "lineage", lineage: resultId })}
    >
      How it was made
    </Anchor>
  );
}
