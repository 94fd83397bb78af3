import { Button, type ButtonProps } from "@mantine/core";
import { Scale } from "lucide-react";
import { useState } from "react";
import { useClassification } from "../classify/run";
import { canEdit } from "../team/rights";
import { CompareDialog } from "./CompareDialog";

export function CompareButton(props: ButtonProps) {
  const { obstacle } = useClassification();
  const [open, setOpen] = useState(false);
  if (!canEdit()) return null;
  return (
    <>
      <Button
        size="xs"
        variant="default"
        fw={500}
        leftSection={<Scale size={14} />}
        disabled={!!obstacle}
        title={obstacle}
        onClick={() => setOpen(true)}
        {...props}
      >
        Compare methods
      </Button>
      {open && <CompareDialog onClose={() => setOpen(false)} />}
    </>
  );
}
