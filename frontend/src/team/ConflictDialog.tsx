import { Button, Checkbox, Paper, SimpleGrid, Stack, Text } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { Conflict } from "../samples/queue/changes";
import { sampleQueue, useQueue } from "../samples/store";
import { Dialog } from "../ui/Dialog";
import { plural } from "../ui/format";
import { byline, useSampleHistory } from "./SampleHistory";
import { SampleVersion, sharedFrame } from "./SampleVersion";

/** Shows both versions of a sample that two people changed, until the user has picked one. */
export function ConflictDialog() {
  const conflict = useQueue((queue) => queue.conflicts.values().next().value);
  return conflict && <Choice conflict={conflict} />;
}

function Choice({ conflict: { key, mine, theirs } }: { conflict: Conflict }) {
  const others = useQueue((queue) => queue.conflicts.size) - 1;
  const [forAll, setForAll] = useInputState(false);
  const newest = useSampleHistory(key)?.at(-1);
  const draw = sharedFrame([mine, theirs].flatMap((value) => value?.geometry ?? []));
  const sides = [
    { keep: "theirs", title: "Their version", value: theirs, caption: newest && byline(newest) },
    { keep: "mine", title: "Your version", value: mine, caption: "Not saved" },
  ] as const;
  return (
    <Dialog onClose={() => {}} withCloseButton={false} title="Two versions of a sample" size={640}>
      {/* The user was drawing, and a key on its way down must not choose for them. */}
      <Stack tabIndex={-1} data-autofocus style={{ outline: "none" }}>
        <Text size="sm">
          {newest?.author ?? "Someone else"} {theirs ? "changed" : "deleted"} this sample before
          your edit was saved. If you keep yours, theirs stays in the sample’s history.
        </Text>
        <SimpleGrid cols={2}>
          {sides.map(({ keep, title, ...version }) => (
            <Paper key={keep} component="section" aria-label={title} withBorder p="sm">
              <Stack gap="sm">
                <Text fw={600}>{title}</Text>
                <SampleVersion {...version} draw={draw} size={110} />
                <Button
                  variant="default"
                  onClick={() =>
                    sampleQueue().resolve(
                      forAll ? [...sampleQueue().conflicts.keys()] : [key],
                      keep,
                    )
                  }
                >
                  Keep {keep}
                </Button>
              </Stack>
            </Paper>
          ))}
        </SimpleGrid>
        {others > 0 && (
          <Checkbox
            label={`Do the same for ${plural(others, "other sample")}`}
            checked={forAll}
            onChange={setForAll}
          />
        )}
      </Stack>
    </Dialog>
  );
}
