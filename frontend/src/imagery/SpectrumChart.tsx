import { useMemo } from "react";
import type { Schemas } from "../api/types";
import { LineChart } from "../ui/LineChart";

/** Beside other bands, these are on a scale of their own. */
const NOT_SPECTRAL: unknown[] = ["ndvi", "evi", "quality", "elevation", "slope", "aspect"];

export function SpectrumChart({ pixel, height }: { pixel: Schemas["Pixel"]; height?: number }) {
  const chart = useMemo(() => {
    const spectral = pixel.bands.map(({ role }) => !NOT_SPECTRAL.includes(role));
    const mixed = spectral.includes(true);
    return {
      categories: pixel.values.map((_, index) => `${index + 1}`),
      lines: [{ values: pixel.values.map((value, n) => (mixed && !spectral[n] ? null : value)) }],
    };
  }, [pixel]);
  return <LineChart label="The pixel's value in each band" height={height} {...chart} />;
}
