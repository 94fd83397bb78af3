import { sentence } from "../ui/format";
import type { Command } from "./frame";

const TYPING =
  "textarea, select, input:not([type=checkbox], [type=radio], [readonly]), [aria-expanded=true][aria-haspopup]";

function keyName(event: KeyboardEvent): string {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  // Shift is part of typing "?" and, on some keyboards, the digits.
  const shift = event.shiftKey && /^[a-z]/i.test(key);
  return `${event.ctrlKey || event.metaKey ? "mod+" : ""}${shift ? "shift+" : ""}${key}`;
}

export function keyLabel(key: string): string {
  const mod = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";
  const names: Record<string, string> = { mod, " ": "Space", Escape: "Esc" };
  return key
    .split("+")
    .map((part) => names[part] ?? sentence(part))
    .join(" ");
}

/** Runs commands on their keys, except while the user types or a dialog or menu is open. */
export function listenForCommands(commands: Command[]): () => void {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  // Space belongs to a control that was reached with Tab, but not to one that was just clicked.
  let tabbed = false;
  addEventListener(
    "pointerdown",
    () => {
      tabbed = false;
    },
    options,
  );
  addEventListener(
    "keydown",
    (event) => {
      tabbed ||= event.key === "Tab";
      const target = event.target as Element;
      if (
        event.altKey ||
        target.closest(TYPING) ||
        document.querySelector("[role=dialog], [role=menu]")
      )
        return;
      if (event.key === " " && tabbed && target.matches("button, input")) return;
      const key = keyName(event);
      const bound = commands.filter(({ keys }) => keys.includes(key));
      const command = bound.find(({ when }) => when?.()) ?? bound.find(({ when }) => !when);
      if (!command) return;
      event.preventDefault();
      // Leaflet would zoom out on 6.
      if (key !== "Escape") event.stopPropagation();
      command.run(key);
    },
    options,
  );
  return () => listening.abort();
}
