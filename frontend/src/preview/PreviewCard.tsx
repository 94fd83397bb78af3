import "./preview.css";
import { Anchor, Center, Checkbox, Group, Kbd, Loader, Switch, Text, Tooltip } from "@mantine/core";
import { useCallback, useSyncExternalStore } from "react";
import { useOperations } from "../api/operations";
import type { Classification } from "../api/types";
import { useClassification } from "../classify/run";
import { useScene } from "../imagery/scenes";
import { useTileJson } from "../map/tiles";
import { useMap } from "../map/view";
import { showDoubts } from "../review/showing";
import { plural } from "../ui/format";
import { ErrorNote } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { showPreview, showUncertainty, useLiveMap, useSampleCheck } from "./live";
import { Suggestions } from "./Suggestions";
import { useLive } from "./switches";

const QUICK_SCORE =
  "Cross-validated on the pixels you drew, to guide your drawing. The map's accuracy is measured in the Assess step.";
const WEAK_BELOW = 0.95;

export function PreviewCard() {
  const { on, uncertainty } = useLive();
  const { request, obstacle } = useClassification();
  const { isFetching, error } = useLiveMap();
  if (!useScene()) return null;
  return (
    <section className="floating preview-card" aria-label="Live preview">
      {on && obstacle && <Hint>{obstacle}</Hint>}
      {on && request && (error ? <ErrorNote error={error} /> : <Caption request={request} />)}
      <Group gap="6px 12px" mih={30}>
        <Group gap={8} wrap="nowrap">
          <Switch
            size="xs"
            label="Live preview"
            checked={on}
            onChange={(event) => showPreview(event.currentTarget.checked)}
          />
          <Center w={20}>
            {on && isFetching ? (
              <Loader size={14} role="status" aria-label="Refitting" />
            ) : (
              <Kbd size="xs" aria-hidden>
                L
              </Kbd>
            )}
          </Center>
        </Group>
        {on && request && !error && (
          <>
            <QuickScore request={request} />
            <Tooltip label="Shade where the model is unsure · U">
              <Checkbox
                size="xs"
                label="Unsure"
                styles={{ label: { paddingInlineStart: 6 } }}
                checked={uncertainty}
                onChange={(event) => showUncertainty(event.currentTarget.checked)}
              />
            </Tooltip>
            <Suggestions request={request} />
          </>
        )}
      </Group>
    </section>
  );
}

function useZoom(): number {
  const map = useMap();
  const subscribe = useCallback(
    (changed: () => void) => {
      map.on("zoomend", changed);
      return () => void map.off("zoomend", changed);
    },
    [map],
  );
  return useSyncExternalStore(subscribe, () => Math.round(map.getZoom()));
}

/** Which method this is, how exact the picture is at this zoom, and what needs attention. */
function Caption({ request }: { request: Classification }) {
  const { data } = useLiveMap();
  const { table, error } = useSampleCheck(request);
  const tiles = useTileJson(data?.layer).data;
  const zoom = useZoom();
  const steps = data?.recipe.steps ?? [];
  const fitted = (steps.find(({ op }) => op === "echo") ?? steps.find(({ id }) => id === "model"))
    ?.op;
  const title = useOperations().find(({ name }) => name === fitted)?.title;
  if (!title) return <Hint>Learning from the samples…</Hint>;

  const auto = fitted === "forest" ? `${title}, until Auto has chosen.` : "Auto’s last recipe.";
  const [weakest] = (table?.classes ?? [])
    .filter(({ score }) => score !== null && score < WEAK_BELOW)
    .sort((a, b) => Number(a.score) - Number(b.score));
  const weakness = weakest && `Weakest: ${weakest.name}, ${whole(weakest.score)}.`;
  return (
    <Hint>
      {request.method === "auto" ? auto : `${title}.`}
      {tiles && zoom < tiles.minzoom && <b> Zoom in to see it.</b>}
      {tiles && zoom >= tiles.minzoom && zoom < tiles.native_zoom && " Approximate at this zoom."}{" "}
      {error?.message ?? table?.notes[0] ?? weakness}{" "}
      {!!table?.doubts.length && (
        <Anchor component="button" inherit fw={600} onClick={showDoubts}>
          {plural(table.doubt_count, "sample")} to check
        </Anchor>
      )}
    </Hint>
  );
}

function QuickScore({ request }: { request: Classification }) {
  const { table, dated } = useSampleCheck(request);
  return (
    <Tooltip label={QUICK_SCORE}>
      <div className="quick-score" role="status" aria-label="Quick score" aria-busy={dated}>
        <Text fz={11} lh={1.2} fw={500}>
          Quick score
          <Text span inherit c="dimmed" fw={400} display="block">
            not map accuracy
          </Text>
        </Text>
        <Text fw={600} miw={38} ta="right" className="numeric">
          {whole(table?.score)}
        </Text>
      </div>
    </Tooltip>
  );
}

/** Rounded down, so that 100% means no error at all. */
function whole(share: number | null | undefined): string {
  return share == null ? "–" : `${Math.floor(share * 100 + 1e-9)}%`;
}
