import { useElementSize, useMergedRef } from "@mantine/hooks";
import { useEffect, useEffectEvent, useRef } from "react";
import uPlot from "uplot";
import { useChartAxis } from "../ui/chart";

export interface Dot {
  x: number;
  y: number;
  colour: string;
  marked: boolean;
}

interface Props {
  label: string;
  dots: Dot[];
  /** Both give positions in `dots`. */
  onPick: (dot: number) => void;
  onBox: (dots: number[]) => void;
}

const HEIGHT = 340;
const REACH_PX = 8;

function padded(values: number[]): uPlot.Range.MinMax {
  const [low, high] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 0];
  const margin = (high - low) * 0.04 || 1;
  return [low - margin, high + margin];
}

function paint(chart: uPlot, dots: Dot[], ink: string): void {
  const { ctx } = chart;
  const anyMarked = dots.some((dot) => dot.marked);
  ctx.save();
  ctx.strokeStyle = ink;
  ctx.lineWidth = uPlot.pxRatio;
  for (const { x, y, colour, marked } of dots.toSorted((a, b) => +a.marked - +b.marked)) {
    ctx.globalAlpha = marked ? 1 : anyMarked ? 0.25 : 0.6;
    ctx.fillStyle = colour;
    ctx.beginPath();
    const radius = (marked ? 3 : 2) * uPlot.pxRatio;
    ctx.arc(chart.valToPos(x, "x", true), chart.valToPos(y, "y", true), radius, 0, 2 * Math.PI);
    ctx.fill();
    if (marked) ctx.stroke();
  }
  ctx.restore();
}

export function ScatterPlot({ label, dots, onPick, onBox }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const { ref, width } = useElementSize<HTMLDivElement>();
  const axis = useChartAxis();
  const pick = useEffectEvent(onPick);
  const box = useEffectEvent(onBox);

  useEffect(() => {
    if (!element.current || !width) return;
    const places = (chart: uPlot) =>
      dots.map(({ x, y }) => [chart.valToPos(x, "x"), chart.valToPos(y, "y")] as const);
    const [across, up] = [padded(dots.map(({ x }) => x)), padded(dots.map(({ y }) => y))];
    const options: uPlot.Options = {
      width,
      height: HEIGHT,
      legend: { show: false },
      cursor: {
        x: false,
        y: false,
        points: { show: false },
        drag: { x: true, y: true, dist: 4, setScale: false },
      },
      scales: { x: { time: false, range: across }, y: { range: up } },
      axes: [
        { ...axis, size: 26 },
        { ...axis, size: 46 },
      ],
      series: [{}, { paths: () => null, points: { show: false } }],
      hooks: {
        draw: [(chart) => paint(chart, dots, axis.stroke)],
        setSelect: [
          (chart) => {
            const { left, top, width, height } = chart.select;
            const inside = ([x, y]: readonly [number, number]) =>
              x >= left && x <= left + width && y >= top && y <= top + height;
            box(places(chart).flatMap((place, n) => (inside(place) ? n : [])));
          },
        ],
      },
    };
    const chart = new uPlot(options, [across, up] as uPlot.AlignedData, element.current);
    chart.over.addEventListener("click", ({ offsetX, offsetY }) => {
      const gaps = places(chart).map(([x, y]) => Math.hypot(x - offsetX, y - offsetY));
      const nearest = Math.min(...gaps);
      if (nearest <= REACH_PX) pick(gaps.indexOf(nearest));
    });
    return () => chart.destroy();
  }, [width, dots, axis]);

  return (
    <div
      ref={useMergedRef(element, ref)}
      className="scatter-plot"
      role="img"
      aria-label={label}
      style={{ height: HEIGHT }}
    />
  );
}
