import { useMantineTheme } from "@mantine/core";
import { useElementSize, useMergedRef } from "@mantine/hooks";
import { useEffect, useRef } from "react";
import uPlot from "uplot";
import { useChartAxis } from "./chart";

export interface Line {
  colour?: string;
  values: (number | null)[];
  /** The lower and the upper edge of a shaded band. */
  spread?: (number | null)[][];
}

interface Props {
  label: string;
  /** One for each value of a line. Memoise these and the lines: a new array redraws the chart. */
  categories: string[];
  lines: Line[];
  height?: number;
  /** In seconds since 1970. They replace the categories, and lines then run over missing values. */
  times?: number[];
  /** Places on the horizontal axis to mark with dashes. */
  marks?: number[];
}

export function LinePlot({ label, categories, lines, height = 170, times, marks }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const { ref, width } = useElementSize<HTMLDivElement>();
  const { colors } = useMantineTheme();
  const axis = useChartAxis();

  useEffect(() => {
    if (!element.current || !width) return;
    const spread = lines.filter((line) => line.spread);
    const edges = spread.flatMap((line) => line.spread ?? []);
    const options: uPlot.Options = {
      width,
      height,
      legend: { show: false },
      cursor: { show: false },
      scales: { x: times ? {} : { time: false, range: [-0.3, categories.length - 0.7] } },
      tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "Etc/UTC"),
      bands: spread.map(({ colour }, n) => ({
        series: [lines.length + 2 * n + 2, lines.length + 2 * n + 1],
        fill: `${colour}30`,
      })),
      hooks: { drawAxes: [(chart) => drawMarks(chart, marks ?? [], axis.stroke)] },
      axes: [
        times
          ? { ...axis, size: 26, space: 64, values: (_, at) => at.map(timeLabel(times)) }
          : {
              ...axis,
              size: 26,
              space: 32,
              incrs: [1, 2, 5, 10, 20, 50, 100],
              values: (_, at) => at.map((index) => categories[index] ?? ""),
            },
        { ...axis, size: 46 },
      ],
      series: [
        {},
        ...lines.map(({ colour = colors.forest?.[5] }) => ({
          stroke: colour,
          width: 2,
          spanGaps: !!times,
          points: times ? { fill: colour, show: true, size: 4 } : { fill: colour },
        })),
        ...edges.map(() => ({ stroke: "transparent", spanGaps: true, points: { show: false } })),
      ],
    };
    const chart = new uPlot(
      options,
      [times ?? [...categories.keys()], ...lines.map((line) => line.values), ...edges],
      element.current,
    );
    return () => chart.destroy();
  }, [width, height, categories, lines, times, marks, axis, colors]);

  return (
    <div
      ref={useMergedRef(element, ref)}
      role="img"
      aria-label={label}
      style={{ height, overflow: "hidden" }}
    />
  );
}

function timeLabel(times: number[]) {
  const days = ((times.at(-1) ?? 0) - (times[0] ?? 0)) / 86_400;
  const parts = days > 200 ? ({ year: "numeric" } as const) : ({ day: "numeric" } as const);
  const format = new Intl.DateTimeFormat("en-GB", { ...parts, month: "short", timeZone: "UTC" });
  return (seconds: number) => format.format(seconds * 1000);
}

function drawMarks(chart: uPlot, marks: number[], colour: string): void {
  const { ctx, bbox } = chart;
  ctx.save();
  Object.assign(ctx, { strokeStyle: colour, lineWidth: devicePixelRatio });
  ctx.setLineDash([4, 4]);
  ctx.beginPath();
  for (const mark of marks) {
    ctx.moveTo(chart.valToPos(mark, "x", true), bbox.top);
    ctx.lineTo(chart.valToPos(mark, "x", true), bbox.top + bbox.height);
  }
  ctx.stroke();
  ctx.restore();
}
