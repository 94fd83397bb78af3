import { Anchor, Group, Select, Text } from "@mantine/core";
import L from "leaflet";
import { useEffect, useMemo, useState } from "react";
import { useClassifiedImage } from "../derived/sources";
import { currentMap } from "../map/view";
import { type TableOf, useReviewTable } from "../preview/following";
import { sampleQueue, useSelection } from "../samples/store";
import { plural } from "../ui/format";
import { lazily } from "../ui/lazily";
import { Hint } from "../ui/Section";
import { ClassLabel } from "../ui/Swatch";
import { Answer } from "./Answer";
import { useClassesByCode, useSetReview } from "./questions";
import type { Dot } from "./ScatterPlot";
import { showSample, useNativeZoom } from "./showing";

const ScatterPlot = lazily(async () => (await import("./ScatterPlot")).ScatterPlot);

type Pixels = TableOf<"scatter">;
const NONE: number[] = [];

export function Scatter() {
  const answer = useReviewTable("scatter", useSetReview("scatter"));
  return <Answer to={answer}>{(table) => <LinkedPlot pixels={table} />}</Answer>;
}

/** Red against near infrared where the image has them, since that parts most covers. */
function useAxes({ bands }: Pixels) {
  const described = useClassifiedImage()?.bands ?? [];
  const [chosen, setChosen] = useState<(string | null)[]>([]);
  const [x = 0, y = 0] = ["red", "nir"].map((role, axis) => {
    const name = chosen[axis] ?? described.find((band) => band.role === role)?.name;
    return name && bands.includes(name) ? bands.indexOf(name) : Math.min(axis, bands.length - 1);
  });
  return { x, y, choose: setChosen };
}

function LinkedPlot({ pixels }: { pixels: Pixels }) {
  const classes = useClassesByCode();
  const { keys } = useSelection();
  const nativeZoom = useNativeZoom();
  const { x, y, choose } = useAxes(pixels);
  const [box, setBox] = useState<{ of: Pixels; inside: number[] }>();
  const boxed = box?.of === pixels ? box.inside : NONE;

  const dots = useMemo(() => {
    const inBox = new Set(boxed);
    return pixels.sample_ids.map(
      (id, n): Dot => ({
        x: Number(pixels.values[x]?.[n]),
        y: Number(pixels.values[y]?.[n]),
        colour: classes.get(pixels.codes[n] as number)?.colour ?? "grey",
        marked: inBox.size ? inBox.has(n) : keys.has(sampleQueue().keyOf(id)),
      }),
    );
  }, [pixels, x, y, classes, keys, boxed]);

  useEffect(() => {
    if (!boxed.length) return;
    const map = currentMap();
    const look = { radius: 3, color: "#000", weight: 1, fillColor: "#fff", fillOpacity: 1 };
    const options = { ...look, interactive: false, className: "scatter-pixel" };
    const marks = boxed.map((n) =>
      L.circleMarker([Number(pixels.latitudes[n]), Number(pixels.longitudes[n])], options),
    );
    const layer = L.featureGroup(marks).addTo(map);
    if (!map.getBounds().contains(layer.getBounds()))
      map.fitBounds(layer.getBounds().pad(0.1), { maxZoom: map.getZoom(), animate: false });
    return () => void layer.remove();
  }, [pixels, boxed]);

  const [across = "", up = ""] = [pixels.bands[x], pixels.bands[y]];
  const axis = { size: "xs", data: [...new Set(pixels.bands)] };
  return (
    <>
      <Group grow gap={8}>
        <Select {...axis} label="Across" value={across} onChange={(to) => choose([to, up])} />
        <Select {...axis} label="Up" value={up} onChange={(to) => choose([across, to])} />
      </Group>
      <ScatterPlot
        label={`${up} against ${across}`}
        dots={dots}
        onBox={(inside) => setBox({ of: pixels, inside })}
        onPick={(n) => {
          setBox(undefined);
          showSample(pixels.sample_ids[n] as number, nativeZoom);
        }}
      />
      <Group gap="4px 14px" fz="xs">
        {[...classes.values()]
          .filter(({ code }) => pixels.codes.includes(code))
          .map(({ code, name, colour }) => (
            <ClassLabel key={code} name={name} colour={colour} />
          ))}
      </Group>
      {boxed.length > 0 && (
        <Text size="xs" role="status">
          {plural(boxed.length, "pixel")} marked on the map.{" "}
          <Anchor component="button" inherit onClick={() => setBox(undefined)}>
            Clear
          </Anchor>
        </Text>
      )}
      <Hint>Click a dot to go to its sample, or drag a box to mark its pixels on the map.</Hint>
    </>
  );
}
