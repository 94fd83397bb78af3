import { type ReactNode, useEffect } from "react";
import { useMaker, useOperations } from "../api/operations";
import type { Operation } from "../api/types";
import { useResults } from "../classify/results";
import { hideClassMaps } from "../map/Layers";
import { canEdit } from "../team/rights";
import { Hint, Section } from "../ui/Section";
import { useDraft } from "./draft";
import { type About, OperationEditor } from "./OperationEditor";
import { OperationMenu } from "./OperationMenu";
import { ResultList } from "./ResultList";
import { suggestInputs } from "./recipe";
import { useShownResult } from "./results";
import { useSources } from "./sources";

interface Props {
  title: string;
  /** The core's packages whose operations it offers, such as "features" and "fusion". */
  groups: string[];
  /** Says what it is for, until it has made something. */
  hint: string;
  /** Operations that the step offers in its own way. Only the layers that they keep are listed. */
  elsewhere?: (operation: Operation) => boolean;
  /** For a panel about one class map: the operations that it offers, in order, and how. */
  about?: About;
  children?: ReactNode;
}

/** Adds layers with any operation of the groups, and lists those that they have made. */
export function OperationPanel({ title, groups, hint, elsewhere, about, children }: Props) {
  const offered = useOperations()
    .filter(({ group, output }) => groups.includes(group) && !["model", "samples"].includes(output))
    .filter((operation) => operation.output !== "table" || !elsewhere?.(operation))
    .filter(({ name }) => !about || about.operations.includes(name))
    .toSorted((a, b) =>
      about
        ? about.operations.indexOf(a.name) - about.operations.indexOf(b.name)
        : a.title.localeCompare(b.title),
    );
  const makerOf = useMaker();
  const results = useResults()
    .filter((result) => offered.some((op) => op === makerOf(result)))
    .filter(({ kind }) => !about || kind !== "map");
  const sources = useSources();
  const op = useDraft((draft) => draft.op);
  const editing = offered.find(({ name }) => name === op);

  // The class map lies on top, and would hide the layer that is being worked on.
  const shown = useShownResult();
  const showing =
    !!shown?.layer && (!about || !!editing || results.some(({ id }) => id === shown.id));
  useEffect(() => (showing ? hideClassMaps() : undefined), [showing]);

  function begin(operation: Operation) {
    const inputs = about?.inputs(operation) ?? suggestInputs(operation, sources);
    useDraft.setState({ op: operation.name, inputs, params: {}, offered: about?.sources }, true);
  }

  if (!canEdit() && !results.length) return null;
  return (
    <Section title={title}>
      <ResultList results={results} expanded={!editing} />
      {editing ? (
        <OperationEditor key={editing.name} operation={editing} about={about} />
      ) : (
        canEdit() && (
          <>
            <OperationMenu
              prompt={about?.prompt ?? "Add a layer"}
              operations={offered.filter((operation) => !elsewhere?.(operation))}
              groups={groups.length > 1 ? groups : undefined}
              onPick={begin}
            />
            {children}
            {results.length === 0 && <Hint>{hint}</Hint>}
          </>
        )
      )}
    </Section>
  );
}
