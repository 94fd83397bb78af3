import { Stack, Table, Text } from "@mantine/core";
import { keepPreviousData } from "@tanstack/react-query";
import L from "leaflet";
import { Crosshair } from "lucide-react";
import { useEffect, useMemo } from "react";
import { api, call } from "../api/client";
import { useClassMap } from "../classify/results";
import { useShownResult } from "../derived/results";
import { currentMap, formatLatLng, useMapState } from "../map/view";
import { Empty } from "../ui/Empty";
import { quantity } from "../ui/format";
import { LineChart } from "../ui/LineChart";
import { ErrorNote } from "../ui/Notes";
import { Hint, Section } from "../ui/Section";
import { ClassLabel } from "../ui/Swatch";
import { inProject, useProjectQuery } from "../workspace/project";
import { bandLabel } from "./bands";
import { useScene } from "./scenes";

function usePixel(layer: string | null | undefined, place: L.LatLng) {
  const query = { lon: place.lng, lat: place.lat };
  return useProjectQuery(["pixel", layer, query], {
    queryFn: () =>
      call(
        api.GET(
          "/api/v1/projects/{project_id}/layers/{layer}/pixel",
          inProject({ layer: layer as string }, query),
        ),
      ),
    enabled: !!layer,
    placeholderData: keepPreviousData,
  });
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
  const scene = useScene();
  const { data: pixel, error } = usePixel(useShownResult()?.layer ?? scene?.layer, place);
  const classMap = useClassMap();
  const className = usePixel(classMap?.layer, place).data?.class_name;
  const mapped = classMap?.legend?.find(({ name }) => name === className);
  const chart = useMemo(
    () =>
      pixel && {
        categories: pixel.values.map((_, index) => `${index + 1}`),
        lines: [{ values: pixel.values }],
      },
    [pixel],
  );

  useEffect(() => {
    const ring = L.circleMarker(place, {
      radius: 6,
      color: "#fff",
      weight: 2,
      fill: false,
      interactive: false,
      className: "sketch",
    }).addTo(currentMap());
    return () => void ring.remove();
  }, [place]);

  return (
    <>
      <Stack gap={2}>
        <Text size="sm" className="numeric">
          {formatLatLng(place)}
        </Text>
        {pixel && (
          <Hint>
            Row {pixel.row}, column {pixel.column}
          </Hint>
        )}
      </Stack>
      <ErrorNote error={error} />
      {mapped && (
        <Section title="Mapped as">
          <ClassLabel {...mapped} />
        </Section>
      )}
      {pixel && chart && (
        <Section title="Spectrum">
          <LineChart label="The pixel's value in each band" {...chart} />
          <Table verticalSpacing={4} horizontalSpacing={0} className="numeric">
            <Table.Tbody>
              {pixel.bands.map((band, index) => (
                <Table.Tr key={chart.categories[index]}>
                  <Table.Td c="dimmed" w={24}>
                    {index + 1}
                  </Table.Td>
                  <Table.Td>{bandLabel(band)}</Table.Td>
                  <Table.Td ta="right">{quantity(pixel.values[index])}</Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        </Section>
      )}
    </>
  );
}
