import "uplot/dist/uPlot.min.css";
import { useComputedColorScheme, useMantineTheme } from "@mantine/core";
import { useElementSize, useMergedRef } from "@mantine/hooks";
import { useEffect, useRef } from "react";
import uPlot from "uplot";

export interface Line {
  colour?: string;
  values: (number | null)[];
}

interface Props {
  label: string;
  /** One for each value of a line. Memoise these and the lines: a new array redraws the chart. */
  categories: string[];
  lines: Line[];
  height?: number;
}

export function LineChart({ label, categories, lines, height = 170 }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const { ref, width } = useElementSize<HTMLDivElement>();
  const { colors, fontFamily } = useMantineTheme();
  const dark = useComputedColorScheme() === "dark";

  useEffect(() => {
    if (!element.current || !width) return;
    const axis = {
      stroke: dark ? colors.dark[2] : colors.gray[6],
      grid: { stroke: dark ? colors.dark[5] : colors.gray[2], width: 1 },
      ticks: { show: false },
      font: `11px ${fontFamily}`,
    };
    const options: uPlot.Options = {
      width,
      height,
      legend: { show: false },
      cursor: { show: false },
      scales: { x: { time: false, range: [-0.3, categories.length - 0.7] } },
      axes: [
        {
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
          points: { fill: colour },
        })),
      ],
    };
    const chart = new uPlot(
      options,
      [[...categories.keys()], ...lines.map((line) => line.values)],
      element.current,
    );
    return () => chart.destroy();
  }, [width, height, categories, lines, dark, colors, fontFamily]);

  return (
    <div
      ref={useMergedRef(element, ref)}
      role="img"
      aria-label={label}
      style={{ height, overflow: "hidden" }}
    />
  );
}
