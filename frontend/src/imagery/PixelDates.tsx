import { Select, Table } from "@mantine/core";
import { useQueries } from "@tanstack/react-query";
import type L from "leaflet";
import { useState } from "react";
import { toLatLngBounds } from "../map/view";
import { Disclosure } from "../ui/Disclosure";
import { quantity } from "../ui/format";
import { LineChart } from "../ui/LineChart";
import { Hint, Section } from "../ui/Section";
import { bandLabel, ROLES } from "./bands";
import { useImagery } from "./dated";
import { pixelQuery } from "./pixels";

/** The bands in which the seasons show best. */
const TELLING = [ROLES.ndvi, ROLES.evi, ROLES.nir];

const seconds = (date: string) => Date.parse(date) / 1000;

interface Reading {
  band: string;
  units?: string | null;
  date: string;
  value: number | null;
}

/** Digital numbers and reflectance cannot share a line. The commonest units keep the plain name. */
function apartByUnits(readings: Reading[]): Reading[] {
  const count = (band: string, units: Reading["units"]) =>
    readings.filter((other) => other.band === band && other.units === units).length;
  const kinds = [...new Set(readings.map(({ units }) => units))];
  const usual = new Map(
    [...new Set(readings.map(({ band }) => band))].map((band) => [
      band,
      kinds.reduce((best, units) => (count(band, units) > count(band, best) ? units : best)),
    ]),
  );
  return readings.map((one) =>
    one.units === usual.get(one.band)
      ? one
      : { ...one, band: `${one.band} (${one.units?.replaceAll("_", " ") ?? "no units"})` },
  );
}

/** One band at a place, through every dated scene and every dated band of a stack. */
export function PixelDates({ place, marked = [] }: { place: L.LatLng; marked?: string[] }) {
  const scenes = useImagery().filter(({ bounds }) => toLatLngBounds(bounds).contains(place));
  const found = useQueries({
    queries: scenes.map(({ layer }) => pixelQuery(layer, place)),
    combine: (answers) =>
      answers.flatMap(({ data }, scene) =>
        (data?.bands ?? []).flatMap((band, index): Reading[] => {
          const date = band.date ?? scenes[scene]?.date;
          const value = data?.values[index] ?? null;
          return date ? [{ band: bandLabel(band), units: band.units, date, value }] : [];
        }),
      ),
  });
  const readings = apartByUnits(found);
  const [chosen, setChosen] = useState<string | null>(null);
  const of = (band: string) => readings.filter((reading) => reading.band === band);
  const bands = [...new Set(readings.map(({ band }) => band))].filter(
    (band) => new Set(of(band).map(({ date }) => date)).size > 1,
  );
  const band = [chosen, ...TELLING].find((each) => each && bands.includes(each)) ?? bands[0];
  if (!band) return null;

  const series = of(band).sort((a, b) => a.date.localeCompare(b.date));
  return (
    <Section
      title="Through time"
      action={
        <Select
          size="xs"
          w={140}
          aria-label="Band"
          data={bands}
          value={band}
          onChange={setChosen}
        />
      }
    >
      <LineChart
        label={`${band} on each date`}
        categories={series.map(({ date }) => date)}
        times={series.map(({ date }) => seconds(date))}
        marks={marked.map(seconds)}
        lines={[{ values: series.map(({ value }) => value) }]}
      />
      {marked.length > 0 && <Hint>Dashes mark the first and last date that were mapped.</Hint>}
      <Disclosure title="Values by date">
        <Table className="figures">
          <Table.Tbody>
            {[...series.entries()].map(([position, { date, value }]) => (
              <Table.Tr key={position}>
                <Table.Td>{date}</Table.Td>
                <Table.Td>{quantity(value)}</Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Disclosure>
    </Section>
  );
}
