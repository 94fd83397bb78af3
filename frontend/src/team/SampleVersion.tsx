import { Group, Stack, Text } from "@mantine/core";
import type { Geometry, Position } from "geojson";
import { useClasses } from "../samples/classes";
import type { SampleValue } from "../samples/queue/changes";
import { useSets } from "../samples/sets";
import { Hint } from "../ui/Section";
import { ClassLabel } from "../ui/Swatch";

const MAX_CORNERS = 400;

/** A geometry's rings, lines or single points. */
function parts(geometry: Geometry): Position[][] {
  if (geometry.type === "GeometryCollection") return geometry.geometries.flatMap(parts);
  const { type, coordinates } = geometry;
  if (type === "Point") return [[coordinates]];
  if (type === "MultiPoint") return coordinates.map((point) => [point]);
  if (type === "LineString") return [coordinates];
  return type === "MultiPolygon" ? coordinates.flat() : coordinates;
}

/** Draws any of these geometries in one square of 100, so that they can be compared. */
export function sharedFrame(geometries: Geometry[]): (geometry: Geometry) => string {
  let [west, south, east, north] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x = 0, y = 0] of geometries.flatMap(parts).flat()) {
    [west, east] = [Math.min(west, x), Math.max(east, x)];
    [south, north] = [Math.min(south, y), Math.max(north, y)];
  }
  const squeeze = Math.cos(((south + north) * Math.PI) / 360);
  const scale = 80 / (Math.max((east - west) * squeeze, north - south) || 1);
  const place = ([x = 0, y = 0]: Position) =>
    `${50 + (x - (west + east) / 2) * squeeze * scale},${50 - (y - (south + north) / 2) * scale}`;
  const outline = (part: Position[]) => {
    if (part.length === 1) return `M${part.map(place)}m-5,0a5,5 0 1,0 10,0a5,5 0 1,0 -10,0`;
    const step = Math.ceil(part.length / MAX_CORNERS);
    const corners = part.filter((_, at) => at % step === 0 || at === part.length - 1);
    return `M${corners.map(place).join("L")}`;
  };
  return (geometry) => parts(geometry).map(outline).join("");
}

interface Props {
  /** Null if it is deleted. */
  value: SampleValue | null;
  draw: (geometry: Geometry) => string;
  size: number;
  caption?: string;
}

/** One state of a sample: its shape, class, set and name. */
export function SampleVersion({ value, draw, size, caption }: Props) {
  const legendClass = useClasses().find(({ id }) => id === value?.class_id);
  const set = useSets().find(({ id }) => id === value?.set_id);
  const colour = legendClass?.colour ?? "gray";
  return (
    <Group gap="sm" wrap="nowrap" miw={0}>
      <svg
        viewBox="0 0 100 100"
        width={size}
        height={size}
        role="img"
        aria-label="Shape"
        style={{ flex: "none", background: "var(--map-ground)", borderRadius: 6 }}
      >
        {value && (
          <path
            d={draw(value.geometry)}
            fill={value.geometry.type.endsWith("LineString") ? "none" : colour}
            fillOpacity={0.6}
            fillRule="evenodd"
            stroke="var(--mantine-color-text)"
            vectorEffect="non-scaling-stroke"
          />
        )}
      </svg>
      <Stack gap={2} miw={0}>
        <Text component="div" size="sm" fw={500}>
          {value ? (
            <ClassLabel name={legendClass?.name ?? "A deleted class"} colour={colour} />
          ) : (
            "Deleted"
          )}
        </Text>
        {value && <Hint>{[set?.name, value.name].filter(Boolean).join(" · ")}</Hint>}
        {caption && <Hint>{caption}</Hint>}
      </Stack>
    </Group>
  );
}
