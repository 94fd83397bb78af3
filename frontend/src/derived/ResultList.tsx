import { Button, Group, Stack } from "@mantine/core";
import { Download, Sparkles } from "lucide-react";
import { Fragment } from "react";
import type { Result } from "../api/types";
import { downloadAddress } from "../classify/results";
import { getScene, showScene } from "../imagery/scenes";
import { canEdit } from "../team/rights";
import { plural } from "../ui/format";
import { showStep } from "../workspace/frame";
import { ResultRow } from "./ResultRow";
import { ResultView, scrollIntoView } from "./ResultView";
import { selectResult, useSelectedResult } from "./results";
import { classifyInstead } from "./sources";

export function ResultList({ results, expanded }: { results: Result[]; expanded: boolean }) {
  const selected = useSelectedResult();
  if (results.length === 0) return null;
  return (
    <Stack gap={1} mx={-6}>
      {results.toReversed().map((result) => {
        const active = expanded && result.id === selected?.id;
        return (
          <Fragment key={result.id}>
            <ResultRow
              result={result}
              contents={contents(result)}
              active={active}
              onPick={() => selectResult(active ? undefined : result)}
            />
            {active && <Details result={result} />}
          </Fragment>
        );
      })}
    </Stack>
  );
}

function contents({ table, legend, bands }: Result): string {
  if (table) return "Table";
  return legend ? plural(legend.length, "class", "classes") : plural(bands?.length ?? 0, "band");
}

/** Goes on to the Classify step, with this layer in its scene's place. */
export function classifyLayer(result: Result): void {
  const sceneId = result.scene_ids.find((id) => id === getScene()?.id) ?? result.scene_ids[0];
  if (sceneId === undefined) return;
  if (sceneId !== getScene()?.id) showScene(sceneId);
  selectResult(result);
  classifyInstead(sceneId, result);
  showStep("classify");
}

function Details({ result }: { result: Result }) {
  const look = { size: "xs", variant: "default", fw: 500, px: 8 };
  return (
    <Stack ref={scrollIntoView} gap={8} p={8}>
      <ResultView result={result} />
      <Group gap={6} grow>
        <Button
          {...look}
          component="a"
          href={downloadAddress(result, result.table ? "csv" : "tif")}
          download
          leftSection={<Download size={14} />}
        >
          Download
        </Button>
        {result.kind === "image" && canEdit() && (
          <Button
            {...look}
            leftSection={<Sparkles size={14} />}
            onClick={() => classifyLayer(result)}
          >
            Classify this
          </Button>
        )}
      </Group>
    </Stack>
  );
}
