import "uplot/dist/uPlot.min.css";
import { useComputedColorScheme, useMantineTheme } from "@mantine/core";
import { useMemo } from "react";

/** How a uPlot axis looks in the current theme. */
export function useChartAxis() {
  const { colors, fontFamily } = useMantineTheme();
  const dark = useComputedColorScheme() === "dark";
  return useMemo(
    () => ({
      stroke: dark ? colors.dark[2] : colors.gray[6],
      grid: { stroke: dark ? colors.dark[5] : colors.gray[2], width: 1 },
      ticks: { show: false },
      font: `11px ${fontFamily}`,
    }),
    [dark, colors, fontFamily],
  );
}
