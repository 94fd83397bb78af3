import { Badge, Tooltip } from "@mantine/core";
import { Eye, Trash2, Users } from "lucide-react";
import { useState } from "react";
import { ArchiveButton } from "../archives/ArchiveButtons";
import { IconButton } from "../ui/IconButton";
import { BinDialog } from "./BinDialog";
import { MembersDialog } from "./MembersDialog";
import { whyReadOnly } from "./rights";

export function TeamButtons() {
  const [open, setOpen] = useState<"members" | "bin">();
  const close = () => setOpen(undefined);
  return (
    <>
      <IconButton icon={Users} label="Members" onClick={() => setOpen("members")} />
      <IconButton icon={Trash2} label="Bin" onClick={() => setOpen("bin")} />
      <ArchiveButton />
      {open === "members" && <MembersDialog onClose={close} />}
      {open === "bin" && <BinDialog onClose={close} />}
    </>
  );
}

export function ReadOnlyBadge() {
  return (
    <Tooltip label={whyReadOnly()}>
      <Badge
        variant="light"
        color="gray"
        tt="none"
        size="lg"
        fw={500}
        fz="xs"
        leftSection={<Eye size={14} />}
      >
        Read-only
      </Badge>
    </Tooltip>
  );
}
