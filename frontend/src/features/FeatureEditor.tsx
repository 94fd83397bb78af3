import { Anchor, Button } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { Operation, Result } from "../api/types";
import { setParams } from "../app/address";
import { useDraft } from "../derived/draft";
import { EditorCard } from "../derived/EditorCard";
import { Parameters } from "../derived/Parameters";
import { ResultView } from "../derived/ResultView";
import { recipeRun, type Source } from "../derived/recipe";
import { reveal } from "../derived/results";
import { keep, usePreview } from "../derived/run";
import type { Values } from "../forms/ParameterForm";
import { type Feature, putFeatures } from "./chosen";

interface Props {
  image: Source;
  operation: Operation;
  /** The feature that is being changed, if it is not a new one. */
  feature?: Feature;
  initial: Values;
  onClose: () => void;
}

function nameOf({ bands }: Result): string {
  const [first, ...others] = (bands ?? []).map(({ name }) => name);
  return others.length > 2 ? `${first} and ${others.length} more` : [first, ...others].join(", ");
}

/** Shows a feature on the map as its parameters change. Only one that computes can be saved. */
export function FeatureEditor({ image, operation, feature, initial, onClose }: Props) {
  const [params, setValues] = useState(initial);
  const inputs = Object.fromEntries(Object.keys(operation.inputs).map((port) => [port, [image]]));
  const run = recipeRun(operation.name, inputs, params);
  const { result, error, busy } = usePreview(run);
  const shown = useDraft((draft) => draft.preview);
  const keeping = useMutation({ mutationFn: (made: Result) => keep(run, nameOf(made)) });

  useEffect(() => {
    if (!busy) useDraft.setState({ preview: result });
    if (result) reveal(result);
  }, [result, busy]);
  useEffect(() => {
    // Components are read with the first as red. A layer with fewer bands ignores this.
    setParams({ layerBands: "1,2,3" });
    return () => {
      setParams({ layerBands: undefined });
      useDraft.setState({ preview: undefined });
    };
  }, []);

  function save(made: Result) {
    const about = { name: nameOf(made), bandCount: made.bands?.length ?? 0 };
    putFeatures(image, [{ op: operation.name, params, used: true, ...about }], feature);
    onClose();
  }

  const status = result && (
    <>
      The map shows it.{" "}
      <Anchor
        component="button"
        size="xs"
        disabled={keeping.isPending}
        onClick={() => keeping.mutate(result)}
      >
        Keep a copy to download
      </Anchor>
    </>
  );
  const action = (
    <Button size="xs" disabled={!result} onClick={() => result && save(result)}>
      {feature ? "Save" : "Add feature"}
    </Button>
  );
  return (
    <EditorCard
      {...{ operation, error, status, action, onClose }}
      untitled={!!feature}
      waiting={busy}
    >
      <Parameters operation={operation} inputs={inputs} values={params} onChange={setValues} />
      {shown && <ResultView result={shown} />}
    </EditorCard>
  );
}
