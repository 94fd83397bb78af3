import { Group, Text, Tooltip } from "@mantine/core";
import { CloudCheck, CloudOff, CloudUpload } from "lucide-react";
import { plural } from "../ui/format";
import { useQueue } from "./store";

export function SaveStatus() {
  const unsaved = useQueue((queue) => queue.unsavedCount);
  const offline = useQueue((queue) => queue.offline);
  const Icon = offline ? CloudOff : unsaved ? CloudUpload : CloudCheck;
  const settled = offline ? "No connection" : "All edits saved";
  return (
    <Tooltip
      label="The server is not answering. Your edits are kept in this browser, and sent when it is back."
      disabled={!offline}
    >
      <Group
        role="status"
        aria-label="Saving"
        gap={6}
        px={8}
        py={4}
        bdrs="md"
        wrap="nowrap"
        c={offline ? "var(--mantine-color-orange-light-color)" : "dimmed"}
        bg={offline ? "var(--mantine-color-orange-light)" : undefined}
      >
        <Icon size={15} />
        <Text size="xs">{unsaved ? `${plural(unsaved, "edit")} not yet saved` : settled}</Text>
      </Group>
    </Tooltip>
  );
}
