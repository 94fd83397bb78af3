import { Group, UnstyledButton } from "@mantine/core";
import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

export function Disclosure({ title, children }: { title: string; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <>
      <UnstyledButton fz="sm" py={2} aria-expanded={open} onClick={() => setOpen(!open)}>
        <Group component="span" gap={4} ml={-3}>
          <Chevron size={15} />
          {title}
        </Group>
      </UnstyledButton>
      {open && children}
    </>
  );
}
