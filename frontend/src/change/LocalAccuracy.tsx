import "./change.css";
import { Group, Text } from "@mantine/core";
import { useMapTable, useResults } from "../classify/results";
import { useTileJson, useTiles } from "../map/tiles";

const RANGE = { low: "0.4", high: "1" };
/** Red, green and blue from poor to good. Lightness rises steadily, so it reads without colour. */
const RAMP = [
  [74, 12, 90],
  [176, 40, 98],
  [240, 122, 70],
  [253, 244, 196],
];

/** The layer that was made with the shown map's newest table of errors. */
export function useLocalAccuracy() {
  const jobId = useMapTable("error_patterns")?.result.job_id;
  return useResults({ kind: "image" }).find(({ job_id }) => job_id === jobId);
}

/** The tiles hold accuracy in grey, which a filter turns into the ramp. */
export function LocalAccuracyLayer({ pane }: { pane: string }) {
  const layer = useLocalAccuracy()?.layer;
  const { data } = useTileJson(layer, RANGE);
  useTiles(pane, data);
  const channel = (index: number) => ({
    type: "table",
    tableValues: RAMP.map((colour) => (colour[index] ?? 0) / 255).join(" "),
  });
  return (
    <svg width={0} height={0} aria-hidden style={{ position: "absolute" }}>
      <filter id="local-accuracy" colorInterpolationFilters="sRGB" x={0} y={0} width={1} height={1}>
        <feComponentTransfer>
          <feFuncR {...channel(0)} />
          <feFuncG {...channel(1)} />
          <feFuncB {...channel(2)} />
        </feComponentTransfer>
      </filter>
    </svg>
  );
}

export function LocalAccuracyKey() {
  const stops = RAMP.map((colour) => `rgb(${colour.join(" ")})`).join(", ");
  return (
    <div>
      <div className="ramp" style={{ background: `linear-gradient(to right, ${stops})` }} />
      <Group justify="space-between">
        {["≤ 40%", "70%", "100%"].map((label) => (
          <Text key={label} size="xs" c="dimmed">
            {label}
          </Text>
        ))}
      </Group>
    </div>
  );
}
