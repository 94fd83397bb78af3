import { Button, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useEffect } from "react";
import type { Operation } from "../api/types";
import { setParams } from "../app/address";
import { pickTool, useFrame } from "../workspace/frame";
import { useResultTiles } from "./DerivedLayer";
import { closeDraft, useDraft } from "./draft";
import { EditorCard } from "./EditorCard";
import { InputPicker } from "./InputPicker";
import { Parameters } from "./Parameters";
import { ResultView } from "./ResultView";
import { type Inputs, type RecipeRun, recipeRun, type Source } from "./recipe";
import { reveal, selectResult } from "./results";
import { keep, usePreview } from "./run";
import { useSources } from "./sources";

export interface About {
  prompt: string;
  operations: string[];
  sources: Source[];
  inputs: (operation: Operation) => Record<string, string[]>;
  /** Forms that replace the generated ones, by operation. */
  forms: Record<string, typeof Parameters>;
  keepMap: (run: RecipeRun, name: string) => Promise<undefined>;
}

/** Sets up one operation, previews it on the map as it changes, and keeps its result. */
export function OperationEditor({ operation, about }: { operation: Operation; about?: About }) {
  const Form = about?.forms[operation.name] ?? Parameters;
  const keepMap = operation.output === "map" ? about?.keepMap : undefined;
  const draft = useDraft();
  const sources = useSources();
  const [name, setName] = useInputState("");
  const ports = Object.entries(operation.inputs);
  const inputs: Inputs = Object.fromEntries(
    ports.map(([port]) => [
      port,
      (draft.inputs[port] ?? []).flatMap((id) => sources.find((source) => source.id === id) ?? []),
    ]),
  );
  const missing = ports.find(([port, { optional }]) => !optional && !inputs[port]?.length)?.[0];
  const run = missing ? undefined : recipeRun(operation.name, inputs, draft.params);
  const { result, error, busy } = usePreview(run);
  const tiles = useResultTiles(result);
  const waiting = busy || (!!result?.layer && (tiles.isPending || tiles.isPlaceholderData));
  const usualName = [operation.title, Object.values(inputs).flat()[0]?.name.split(" · ").at(-1)]
    .filter(Boolean)
    .join(" · ");

  useEffect(() => {
    // While the next preview is on its way, the last one stays on the map.
    if (!busy) useDraft.setState({ preview: result });
    if (result) reveal(result);
  }, [result, busy]);
  useEffect(() => {
    setParams({ layerBands: undefined });
    return () => {
      useDraft.setState({ preview: undefined });
      if (useFrame.getState().tool.startsWith("input-")) pickTool("select");
    };
  }, []);

  const keeping = useMutation({
    mutationFn: async () => run && (keepMap ?? keep)(run, name.trim() || usualName),
    onSuccess(kept) {
      // The user may have gone on to set up something else while the job ran.
      const { op } = useDraft.getState();
      if (op === operation.name) closeDraft();
      if (!op || op === operation.name) selectResult(kept);
    },
  });

  const keepButton = (
    <Button
      size="xs"
      disabled={!run || !!error}
      loading={keeping.isPending}
      onClick={() => keeping.mutate()}
    >
      {operation.output === "table" ? "Keep table" : keepMap ? "Keep map" : "Keep layer"}
    </Button>
  );
  const status = missing
    ? `Choose the ${missing} to see a preview.`
    : result?.layer && "The map shows a preview. Space hides it.";
  return (
    <EditorCard {...{ operation, error, waiting, status }} action={keepButton} onClose={closeDraft}>
      {ports.map(([port, declared]) => (
        <InputPicker key={port} name={port} port={declared} ids={draft.inputs[port] ?? []} />
      ))}
      <Form
        operation={operation}
        inputs={inputs}
        values={draft.params}
        onChange={(params) => useDraft.setState({ params })}
      />
      {draft.preview && <ResultView result={draft.preview} />}
      <TextInput size="xs" label="Name" placeholder={usualName} value={name} onChange={setName} />
    </EditorCard>
  );
}
