import { ActionIcon, type ActionIconProps, type FloatingPosition, Tooltip } from "@mantine/core";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

interface Props extends ActionIconProps, Pick<ComponentProps<"button">, "onClick" | "ref"> {
  icon: LucideIcon;
  label: string;
  /** A key, or why the button is disabled. */
  hint?: string;
  active?: boolean;
  tip?: FloatingPosition;
}

export function IconButton({ icon: Icon, label, hint, active, tip, ...rest }: Props) {
  return (
    <Tooltip label={hint ? `${label} · ${hint}` : label} position={tip}>
      <ActionIcon
        aria-label={label}
        aria-pressed={active}
        bg={rest.disabled ? "transparent" : undefined}
        {...(active && { variant: "filled", color: "forest" })}
        {...rest}
      >
        <Icon size={17} />
      </ActionIcon>
    </Tooltip>
  );
}
