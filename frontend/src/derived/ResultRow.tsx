import { useState } from "react";
import type { Result } from "../api/types";
import { canEdit } from "../team/rights";
import { moment } from "../ui/format";
import { ListRow } from "../ui/ListRow";
import { ResultDialog } from "./ResultDialog";

interface Props {
  result: Result;
  /** What it holds, such as "6 bands". */
  contents?: string;
  active: boolean;
  onPick: () => void;
}

/** A result in a list. Editors can rename or delete it. */
export function ResultRow({ result, contents, active, onPick }: Props) {
  const [editing, setEditing] = useState(false);
  return (
    <>
      <ListRow
        name={result.name}
        facts={[contents, moment(result.created_at), result.stale && "out of date"]}
        active={active}
        onPick={onPick}
        onEdit={canEdit() ? () => setEditing(true) : undefined}
      />
      {editing && <ResultDialog result={result} onClose={() => setEditing(false)} />}
    </>
  );
}
