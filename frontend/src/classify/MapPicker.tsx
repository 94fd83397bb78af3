import { Button, Select, Stack } from "@mantine/core";
import { Map as MapIcon } from "lucide-react";
import type { Result } from "../api/types";
import { setParams } from "../app/address";
import { Empty } from "../ui/Empty";
import { Note } from "../ui/Notes";
import { showStep } from "../workspace/frame";
import { useClassMaps } from "./results";

/** Says which map a later step is about, and lets the user switch. */
export function MapPicker({ shown }: { shown: Result }) {
  const maps = useClassMaps();
  return (
    <Stack gap={8}>
      <Select
        aria-label="Class map"
        data={maps.map(({ id, name }) => ({ value: id, label: name }))}
        value={shown.id}
        onChange={(id) => setParams({ map: id ?? undefined })}
      />
      {shown.stale && (
        <Note tone="warning">
          The scene or the samples have changed since this map was made. Classify again to use them.
        </Note>
      )}
    </Stack>
  );
}

export function NeedsMap() {
  return (
    <Empty
      icon={MapIcon}
      action={
        <Button variant="light" onClick={() => showStep("classify")}>
          Go to Classify
        </Button>
      }
    >
      There is no class map yet. Classify the scene first.
    </Empty>
  );
}
