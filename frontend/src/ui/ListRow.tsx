import { Text, UnstyledButton } from "@mantine/core";
import { Pencil } from "lucide-react";
import { IconButton } from "./IconButton";
import { Hint } from "./Section";

interface Props {
  name: string;
  /** Shown under the name, without those that are empty. */
  facts: (string | false | null | undefined)[];
  active: boolean;
  onPick: () => void;
  onEdit?: () => void;
}

/** A scene, a map, a layer or a model, in the list from which the user picks one. */
export function ListRow({ name, facts, active, onPick, onEdit }: Props) {
  return (
    <div className="row" data-active={active}>
      <UnstyledButton flex={1} miw={0} py={6} title={name} aria-pressed={active} onClick={onPick}>
        <Text size="sm" fw={500} truncate>
          {name}
        </Text>
        <Hint>{facts.filter(Boolean).join(" · ")}</Hint>
      </UnstyledButton>
      {onEdit && (
        <IconButton className="row-action" icon={Pencil} label={`Edit ${name}`} onClick={onEdit} />
      )}
    </div>
  );
}
