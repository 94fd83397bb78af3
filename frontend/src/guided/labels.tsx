/** The classes that a step can give: the project's, and the marks of pixels that stay open. */
import { Button, Group, Kbd } from "@mantine/core";
import { useEffect } from "react";
import { NewClass } from "../samples/ClassList";
import { useClasses } from "../samples/classes";
import { Swatch } from "../ui/Swatch";
import { classKeys } from "./screen";
import { HIGHLIGHT, MIXED, SELECTED } from "./steps";

const MARKS: Record<string, string> = { [MIXED]: "#4a4a4a", [SELECTED]: HIGHLIGHT };

export function useColourOf(): (label: string) => string {
  const classes = useClasses();
  return (label) => classes.find(({ name }) => name === label)?.colour ?? MARKS[label] ?? "#bbbbbb";
}

/** For a `Select`. It includes `current`, which may name a class that has been deleted. */
export function useLabelOptions(current?: string) {
  const names = new Set([...useClasses().map(({ name }) => name), current ?? SELECTED]);
  names.delete(SELECTED);
  return [...names]
    .map((name) => ({ value: name, label: name }))
    .concat({ value: SELECTED, label: "Select them for the next step" });
}

interface Props {
  /** After the classes; the first has the digit 0. */
  others: { label: string | null; title: string }[];
  chosen: string | null | undefined;
  disabled?: boolean;
  onPick: (label: string | null) => void;
}

export function ClassButtons({ others, chosen, disabled, onPick }: Props) {
  const classes = useClasses();
  const colourOf = useColourOf();
  const buttons = [
    ...classes.map(({ name }, n) => ({ label: name, title: name, digit: n < 9 ? n + 1 : null })),
    ...others.map((other, n) => ({ ...other, digit: n ? null : 0 })),
  ];
  useEffect(() => {
    function onDigit(pressed: number) {
      const button = buttons.find(({ digit }) => digit === pressed);
      if (button && !disabled) onPick(button.label);
    }
    classKeys.onDigit = onDigit;
    return () => {
      classKeys.onDigit = undefined;
    };
  });
  return (
    <Group gap={4} role="group" aria-label="Classes to give">
      {buttons.map(({ label, title, digit }) => (
        <Button
          key={label}
          size="compact-sm"
          fz="xs"
          fw={500}
          maw="100%"
          variant={label && label === chosen ? "outline" : "default"}
          aria-pressed={!!label && label === chosen}
          disabled={disabled}
          leftSection={label && <Swatch colour={colourOf(label)} />}
          rightSection={
            digit !== null && (
              <Kbd size="xs" aria-hidden>
                {digit}
              </Kbd>
            )
          }
          onClick={() => onPick(label)}
        >
          {title}
        </Button>
      ))}
    </Group>
  );
}

export function AddClass() {
  return (
    <Group>
      <NewClass />
    </Group>
  );
}
