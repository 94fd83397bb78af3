import { Button } from "@mantine/core";
import { CalendarRange, ChartLine } from "lucide-react";
import { useDraft } from "../derived/draft";
import type { Source } from "../derived/recipe";
import { useSources } from "../derived/sources";
import { spansDates } from "../imagery/bands";
import { useScenes } from "../imagery/scenes";
import { useTrainingSet } from "../samples/sets";

/** They need a dated stack, so they are no features of an ordinary image. */
export const OF_DATED_STACKS = ["composite", "select_dates", "time_statistics"];

const isDated = ({ bands }: Source) => spansDates(bands);

/** The two steps of a time series, started on the likeliest inputs. */
export function SeriesButtons() {
  const [sources, scenes, set] = [useSources(), useScenes(), useTrainingSet()];
  // A stack that was made here has its clouds hidden, which an imported file may not.
  const dated = sources.filter(isDated);
  const series = dated.find(({ binding }) => binding.result_id) ?? dated[0];

  function stack() {
    const shown = sources.find(({ binding }) => binding.scene_id) as Source;
    const alike = scenes.filter(
      ({ acquisition, bands }) => acquisition.date && bands.length === shown.bands.length,
    );
    const images =
      isDated(shown) || alike.length < 2 ? [shown.id] : alike.map(({ id }) => `scene${id}`);
    useDraft.setState({ op: "time_series", inputs: { images }, params: {} }, true);
  }

  function plot() {
    const inputs = { image: [series?.id as string], samples: set ? [`set${set.id}`] : [] };
    const params = { start: set?.valid_from, end: set?.valid_to };
    useDraft.setState({ op: "time_signatures", inputs, params }, true);
  }

  const look = { size: "xs", variant: "default", fw: 500 };
  return (
    <>
      <Button {...look} leftSection={<CalendarRange size={14} />} onClick={stack}>
        Make a dated stack
      </Button>
      {series && (
        <Button {...look} leftSection={<ChartLine size={14} />} onClick={plot}>
          Plot time signatures
        </Button>
      )}
    </>
  );
}
