import { notifications } from "@mantine/notifications";
import { isAbort } from "../api/errors";

const closeButtonProps = { "aria-label": "Dismiss" };

export function showError(error: unknown): void {
  if (isAbort(error)) return;
  const message = error instanceof Error ? error.message : String(error);
  notifications.show({ id: message, message, color: "red", autoClose: 15_000, closeButtonProps });
}

export function showNotice(message: string): void {
  notifications.show({ id: message, message, closeButtonProps });
}
