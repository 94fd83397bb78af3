import { Group, Stack, Table, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import L from "leaflet";
import { Crosshair } from "lucide-react";
import { useEffect } from "react";
import type { Result } from "../api/types";
import { useClassMaps } from "../classify/results";
import { useShownResult } from "../derived/results";
import { useSources } from "../derived/sources";
import { currentMap, formatLatLng, useMapState } from "../map/view";
import { Disclosure } from "../ui/Disclosure";
import { Empty } from "../ui/Empty";
import { quantity } from "../ui/format";
import { ErrorNote } from "../ui/Notes";
import { Hint, Section } from "../ui/Section";
import { ClassLabel } from "../ui/Swatch";
import { bandLabel } from "./bands";
import { PixelDates } from "./PixelDates";
import { pixelQuery } from "./pixels";
import { SpectrumChart } from "./SpectrumChart";
import { useScene } from "./scenes";

/** Older class maps are listed with the other layers, which are read only when opened. */
const MAPS_SHOWN = 5;

interface At {
  layer: string | null | undefined;
  place: L.LatLng;
}

export function PixelPanel() {
  const place = useMapState((state) => state.clicked);
  if (!place)
    return (
      <Empty icon={Crosshair}>Click the map with the Select tool to see a pixel's values.</Empty>
    );
  return <Pixel place={place} />;
}

function Pixel({ place }: { place: L.LatLng }) {
  const [result, scene] = [useShownResult(), useScene()];
  const shown = result?.layer ? result : scene;
  const pixel = useQuery(pixelQuery(shown?.layer, place)).data;
  const maps = useClassMaps().slice(0, MAPS_SHOWN);
  const listed = [shown, ...maps].map((each) => each?.layer);
  const others = useSources().filter(({ layer }) => layer && !listed.includes(layer));

  useEffect(() => {
    const style = { radius: 6, color: "#fff", weight: 2, fill: false, className: "sketch" };
    const ring = L.circleMarker(place, { ...style, interactive: false }).addTo(currentMap());
    return () => void ring.remove();
  }, [place]);

  return (
    <>
      <Stack gap={2}>
        <Text size="sm" className="numeric">
          {formatLatLng(place)}
        </Text>
        {pixel?.values.some((value) => value !== null) && (
          <Hint>
            Row {pixel.row}, column {pixel.column}
          </Hint>
        )}
      </Stack>
      {maps.length > 0 && (
        <Section title="Mapped as">
          {maps.map((map) => (
            <MappedAs key={map.id} map={map} place={place} />
          ))}
        </Section>
      )}
      {shown && (
        <Section title="Spectrum">
          <Hint>{shown.name}</Hint>
          <Values layer={shown.layer} place={place} charted />
        </Section>
      )}
      <PixelDates place={place} />
      {others.length > 0 && (
        <Section title="Other layers">
          {others.map(({ id, name, layer }) => (
            <Disclosure key={id} title={name}>
              <Values layer={layer} place={place} />
            </Disclosure>
          ))}
        </Section>
      )}
    </>
  );
}

function MappedAs({ map, place }: { map: Result; place: L.LatLng }) {
  const className = useQuery(pixelQuery(map.layer, place)).data?.class_name;
  const mapped = map.legend?.find(({ name }) => name === className);
  return (
    <Group justify="space-between" wrap="nowrap" grow>
      {mapped ? <ClassLabel {...mapped} /> : "–"}
      <Text size="xs" c="dimmed" ta="right" truncate title={map.name}>
        {map.name}
      </Text>
    </Group>
  );
}

function Values({ layer, place, charted }: At & { charted?: boolean }) {
  const { data: pixel, error } = useQuery(pixelQuery(layer, place));
  if (!pixel) return <ErrorNote error={error} />;
  if (pixel.values.every((value) => value === null)) return <Hint>No data here.</Hint>;
  return (
    <>
      {charted && pixel.values.length > 1 && <SpectrumChart pixel={pixel} />}
      <Table className="figures">
        <Table.Tbody>
          {[...pixel.bands.entries()].map(([index, band]) => (
            <Table.Tr key={index}>
              <Table.Td>
                <Text inherit truncate title={band.name}>
                  {index + 1} · {bandLabel(band)}
                </Text>
              </Table.Td>
              <Table.Td>{(!index && pixel.class_name) || quantity(pixel.values[index])}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </>
  );
}
