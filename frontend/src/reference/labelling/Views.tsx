import { Select, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import L from "leaflet";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { spansDates } from "../../imagery/bands";
import { useImagery, useMappedDates } from "../../imagery/dated";
import { fetchGroundTileJson } from "../../imagery/display";
import { PixelDates } from "../../imagery/PixelDates";
import { pixelQuery } from "../../imagery/pixels";
import { SpectrumChart } from "../../imagery/SpectrumChart";
import { BaseMapControls, BaseMapLayer } from "../../map/BaseMap";
import { PlainMap } from "../../map/PlainMap";
import { fetchTileJson, tileJsonOptions, useTiles } from "../../map/tiles";
import { MAX_ZOOM, useMap } from "../../map/view";
import type { Picture } from "../../side-by-side/pictures";
import { Section } from "../../ui/Section";
import { projectStore, useProjectQuery } from "../../workspace/project";
import type { ReferenceSample } from "../samples";
import { picturesOf, startingPictures } from "./pictures";
import type { Point } from "./queue";

const OPTIONS = { keyboard: false, zoomControl: false, zoomSnap: 0.5, minZoom: 1 };
const WITH_CREDIT = { ...OPTIONS, attributionControl: true };
const BASE_MAP = "base";
/** How wide the point's pixel is drawn at first, in the main view and in those beside it. */
const PIXEL_WIDTHS = [14, 8, 6];

const useChosen = projectStore<Record<number, string>>({}, "labelling-pictures");
export const useLook = projectStore({ closer: 0, outlined: true });

interface Props {
  point: Point;
  next?: Point;
  sample: ReferenceSample;
}

export function Views({ point, next, sample }: Props) {
  const pictures = picturesOf(useImagery(sample.scene_id));
  const mapped = useMappedDates(sample.map_id);
  const [chosen, starting] = [useChosen(), startingPictures(pictures, mapped)];
  const shown = PIXEL_WIDTHS.map((_, slot) =>
    chosen[slot] === BASE_MAP
      ? BASE_MAP
      : (pictures.find(({ value }) => value === chosen[slot]) ?? starting[slot] ?? starting[0]),
  );
  const place = useMemo(() => L.latLng(point.lat, point.lon), [point]);
  const options = [...pictures, { value: BASE_MAP, label: "Base map" }];
  const view = (slot: number) => (
    <View slot={slot} picture={shown[slot]} point={point}>
      <Stack className="labelling-picture" gap={4}>
        <Select
          size="xs"
          aria-label={slot ? `Picture ${slot} beside` : "Main picture"}
          comboboxProps={{ width: 340, position: "bottom-start" }}
          data={options.map(({ value, label }) => ({ value, label }))}
          value={shown[slot] === BASE_MAP ? BASE_MAP : (shown[slot]?.value ?? null)}
          onChange={(value) => value && useChosen.setState({ [slot]: value })}
        />
        {shown[slot] === BASE_MAP && (
          <div className="floating">
            <BaseMapControls />
          </div>
        )}
      </Stack>
    </View>
  );
  const main = shown[0] === BASE_MAP ? undefined : shown[0];
  return (
    <>
      <div className="labelling-main">
        {view(0)}
        {/* Out of sight, it fetches the next point's tiles. */}
        {next && main && (
          <div className="labelling-ahead" aria-hidden>
            <View slot={0} picture={main} point={next} />
          </div>
        )}
      </div>
      <aside className="labelling-beside" aria-label="Other dates and bands">
        {view(1)}
        {view(2)}
        <div className="labelling-charts">
          <PixelDates place={place} marked={mapped.toSpliced(1, mapped.length - 2)} />
          <Spectrum layer={main?.layer} place={place} />
        </div>
      </aside>
    </>
  );
}

interface ViewProps {
  slot: number;
  picture: Picture | typeof BASE_MAP | undefined;
  point: Point;
  children?: ReactNode;
}

function View({ slot, picture, point, children }: ViewProps) {
  const base = picture === BASE_MAP;
  return (
    <PlainMap
      key={String(base)}
      label={slot ? "The point, in another picture" : "The point"}
      options={base ? WITH_CREDIT : OPTIONS}
    >
      <Outline point={point} width={PIXEL_WIDTHS[slot] as number} scale={!slot} />
      {base ? (
        <BaseMapLayer pane="tilePane" />
      ) : (
        picture && <Tiles picture={picture} beside={slot > 0} />
      )}
      {children}
    </PlainMap>
  );
}

function Tiles({ picture: { layer, bands }, beside }: { picture: Picture; beside: boolean }) {
  const { data } = useProjectQuery(["tilejson", layer, bands, beside], {
    ...tileJsonOptions,
    queryFn: () => (beside ? fetchGroundTileJson(layer, bands) : fetchTileJson(layer, { bands })),
  });
  useTiles("tilePane", data);
  return null;
}

/** Centres the view on the point, at a zoom that the user's own zooming carries on from. */
function Outline({ point, width, scale }: { point: Point; width: number; scale: boolean }) {
  const map = useMap();
  const { closer, outlined } = useLook();
  const corners = useMemo(() => point.outline.map(([x = 0, y = 0]) => L.latLng(y, x)), [point]);
  const [fitting] = useState(() => {
    const [first, second] = corners.map((corner) => map.project(corner, 0)) as [L.Point, L.Point];
    return Math.min(MAX_ZOOM, Math.log2(width / first.distanceTo(second)));
  });
  useEffect(() => void map.setZoom(fitting + closer, { animate: false }), [map, fitting, closer]);
  useEffect(
    () => void map.setView([point.lat, point.lon], undefined, { animate: false }),
    [map, point],
  );
  useEffect(() => {
    if (!outlined) return;
    const style = { color: "#fff200", weight: 2, fill: false, interactive: false };
    const outline = L.polygon(corners, { ...style, className: "sketch pixel-outline" }).addTo(map);
    return () => void outline.remove();
  }, [map, corners, outlined]);
  useEffect(() => {
    const bar = scale ? L.control.scale({ imperial: false }).addTo(map) : undefined;
    return () => void bar?.remove();
  }, [map, scale]);
  return null;
}

function Spectrum({ layer, place }: { layer: string | undefined; place: L.LatLng }) {
  const pixel = useQuery(pixelQuery(layer, place)).data;
  if (!pixel || spansDates(pixel.bands) || pixel.bands.length < 2) return null;
  return (
    <Section title="Spectrum">
      <SpectrumChart pixel={pixel} height={130} />
    </Section>
  );
}
