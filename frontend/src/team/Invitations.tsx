import { Group, Stack, Text } from "@mantine/core";
import { X } from "lucide-react";
import type { Schemas } from "../api/types";
import { Copyable } from "../ui/Copyable";
import { day } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Hint } from "../ui/Section";

interface Props {
  pending?: Schemas["Invitation"][];
  /** The one just made, whose link can still be shown. */
  fresh?: Schemas["NewInvitation"];
  onWithdraw: (id: number) => void;
}

export function Invitations({ pending = [], fresh, onWithdraw }: Props) {
  return pending.toReversed().map(({ id, note, project, role, inviter, expires_at }) => (
    <Stack key={id} gap={6}>
      <Group justify="space-between" wrap="nowrap">
        <Stack gap={0} miw={0}>
          <Text size="sm" truncate>
            {note ?? "Invitation"}
            {project && `, as ${role} of ${project}`}
          </Text>
          <Hint>
            From {inviter}. It works once, until {day(expires_at)}.
            {fresh?.id === id && <b> Copy it now: it is shown only once.</b>}
          </Hint>
        </Stack>
        <IconButton
          icon={X}
          label={`Withdraw ${note ?? "this invitation"}`}
          onClick={() => onWithdraw(id)}
        />
      </Group>
      {fresh?.id === id && <Copyable label="invitation link" text={fresh.link} />}
    </Stack>
  ));
}
