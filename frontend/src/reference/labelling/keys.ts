import { useEffect, useRef } from "react";

/** In the order of the classes. U and N are taken by "unsure" and the note. */
export const CLASS_KEYS = [..."1234567890qwertyiopasdfghjklzxcvbm"];
const TYPING = "textarea, input:not([readonly]), [aria-expanded=true][aria-haspopup]";

/** Runs the action of each key, in lower case, except while the user types. */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useEffect(() => {
    function press(event: KeyboardEvent) {
      const key = event.key.toLowerCase();
      const action = latest.current[key];
      const modified = event.ctrlKey || event.metaKey || event.altKey;
      if (!action || modified || (event.target as Element).closest(TYPING)) return;
      event.preventDefault();
      event.stopPropagation();
      // A key that is held down must not label points that nobody has looked at.
      if (!event.repeat || key.startsWith("arrow")) action();
    }
    addEventListener("keydown", press, { capture: true });
    return () => removeEventListener("keydown", press, { capture: true });
  }, []);
}
