import { Modal, type ModalProps } from "@mantine/core";
import { useEffect, useState } from "react";

/** A modal that is open while it is mounted, and then gives the focus back to what opened it. */
export function Dialog(props: Omit<ModalProps, "opened">) {
  const [opener] = useState(() => {
    // A menu closes with the choice, so its button stands in for the item.
    const menu = document.activeElement?.closest("[role=menu]");
    const button = document.getElementById(menu?.getAttribute("aria-labelledby") ?? "");
    return button ?? (document.activeElement as HTMLElement | null);
  });
  useEffect(
    () => () => {
      if (document.activeElement === document.body) opener?.focus({ preventScroll: true });
    },
    [opener],
  );
  return <Modal opened {...props} />;
}
