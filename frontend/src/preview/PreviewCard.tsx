import "./preview.css";
import { Anchor, Checkbox, Group, Kbd, Loader, Stack, Switch, Text, Tooltip } from "@mantine/core";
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
    <section className="floating preview-card" aria-label="Live preview" data-on={on}>
      <Group gap={8} wrap="nowrap" justify="space-between">
        <Switch
          size="xs"
          label="Live preview"
          checked={on}
          onChange={(event) => showPreview(event.currentTarget.checked)}
        />
        {on && isFetching ? (
          <Loader size={14} role="status" aria-label="Refitting" />
        ) : (
          <Kbd size="xs" aria-hidden>
            L
          </Kbd>
        )}
      </Group>
      {on && obstacle && <Hint>{obstacle}</Hint>}
      {on && request && (
        <>
          <ErrorNote error={error} />
          {!error && <Caption request={request} />}
          {!error && <QuickScore request={request} />}
          <Group gap={8} wrap="nowrap" justify="space-between">
            <Checkbox
              size="xs"
              label="Shade where it is unsure"
              checked={uncertainty}
              onChange={(event) => showUncertainty(event.currentTarget.checked)}
            />
            <Kbd size="xs" aria-hidden>
              U
            </Kbd>
          </Group>
          <Suggestions request={request} />
        </>
      )}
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

/** Which method this is, and how exact the picture is at this zoom. */
function Caption({ request }: { request: Classification }) {
  const { data } = useLiveMap();
  const tiles = useTileJson(data?.layer).data;
  const zoom = useZoom();
  const fitted = data?.recipe.steps.find(({ id }) => id === "model")?.op;
  const title = useOperations().find(({ name }) => name === fitted)?.title;
  if (!title) return <Hint>Learning from the samples…</Hint>;
  const auto = fitted === "forest" ? `${title}, until Auto has chosen.` : "Auto's last recipe.";
  return (
    <Hint>
      {request.method === "auto" ? auto : `${title}.`}
      {tiles && zoom < tiles.minzoom && <b> Zoom in to see it.</b>}
      {tiles && zoom >= tiles.minzoom && zoom < tiles.native_zoom && " Approximate at this zoom."}
    </Hint>
  );
}

function QuickScore({ request }: { request: Classification }) {
  const { table, dated, error } = useSampleCheck(request);
  const [weakest] = (table?.classes ?? [])
    .filter(({ score }) => score !== null && score < WEAK_BELOW)
    .sort((a, b) => Number(a.score) - Number(b.score));
  const advice =
    table?.notes[0] ?? (weakest && `Weakest: ${weakest.name}, ${whole(weakest.score)}.`);
  return (
    <Stack gap={2} className="quick-score" role="status" aria-label="Quick score" aria-busy={dated}>
      <Tooltip label={QUICK_SCORE} position="right">
        <Group justify="space-between" wrap="nowrap" gap={4}>
          <Text size="xs" fw={500}>
            Quick score
            <Text span inherit c="dimmed" fw={400} display="block">
              Not the map’s accuracy
            </Text>
          </Text>
          <Text size="lg" fw={600} className="numeric">
            {whole(table?.score)}
          </Text>
        </Group>
      </Tooltip>
      {(advice || error) && <Hint>{error?.message ?? advice}</Hint>}
      {!!table?.doubts.length && (
        <Anchor component="button" size="xs" ta="left" onClick={showDoubts}>
          {plural(table.doubts.length, "sample")} to check
        </Anchor>
      )}
    </Stack>
  );
}

/** Rounded down, so that 100% means no error at all. */
function whole(share: number | null | undefined): string {
  return share == null ? "–" : `${Math.floor(share * 100 + 1e-9)}%`;
}
