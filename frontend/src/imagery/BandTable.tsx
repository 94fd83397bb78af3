import { NativeSelect, NumberInput, Table, TextInput } from "@mantine/core";
import type { Band } from "../api/types";
import { ROLES } from "./bands";

const UNITS: Record<NonNullable<Band["units"]>, string> = {
  dn: "Digital numbers",
  radiance: "Radiance",
  toa_reflectance: "TOA reflectance",
  surface_reflectance: "Surface reflectance",
  kelvin: "Kelvin",
  amplitude: "Amplitude",
  intensity: "Intensity",
  db: "Decibels",
  metres: "Metres",
  degrees: "Degrees",
};
const ENCODINGS: Record<NonNullable<Band["flags"]>, string> = {
  landsat_c1: "Landsat BQA",
  landsat_c2: "Landsat QA_PIXEL",
  sentinel2_scl: "Sentinel-2 SCL",
  fmask: "Fmask",
};

/** Numbers stay as text while they are typed, so that "-" and "0." can be passed through. */
export type BandDraft = Omit<Band, "scale" | "offset"> & {
  scale?: number | string;
  offset?: number | string;
};

interface Props {
  bands: BandDraft[];
  onChange: (bands: BandDraft[]) => void;
}

export function BandTable({ bands, onChange }: Props) {
  function row(band: BandDraft, index: number) {
    const set = (changes: object) => onChange(bands.with(index, { ...band, ...changes }));
    const label = (title: string) => ({
      size: "xs",
      "aria-label": `${title} of band ${index + 1}`,
    });
    const choice = (field: "role" | "units" | "flags", title: string, options: object) => (
      <NativeSelect
        {...label(title)}
        data={Object.entries({ "": "Not set", ...options }).map(([value, label]) => ({
          value,
          label,
        }))}
        value={band[field] ?? ""}
        onChange={({ currentTarget: { value } }) =>
          set({ [field]: value || null, ...(field === "flags" && { masks: !!value }) })
        }
      />
    );
    const number = (field: "scale" | "offset", title: string) => (
      <NumberInput
        {...label(title)}
        hideControls
        required
        disabled={band.role === "quality"}
        value={band[field]}
        onChange={(value) => set({ [field]: value })}
      />
    );
    return (
      <Table.Tr key={index}>
        <Table.Td c="dimmed" className="numeric">
          {index + 1}
        </Table.Td>
        <Table.Td>
          <TextInput
            {...label("Name")}
            required
            value={band.name}
            onChange={(event) => set({ name: event.currentTarget.value })}
          />
        </Table.Td>
        <Table.Td w={140}>{choice("role", "Meaning", ROLES)}</Table.Td>
        <Table.Td w={160}>
          {band.role === "quality"
            ? choice("flags", "Encoding", ENCODINGS)
            : choice("units", "Units", UNITS)}
        </Table.Td>
        <Table.Td w={96}>{number("scale", "Scale")}</Table.Td>
        <Table.Td w={72}>{number("offset", "Offset")}</Table.Td>
        <Table.Td w={128}>
          <TextInput
            {...label("Date")}
            type="date"
            value={band.date ?? ""}
            onChange={(event) => set({ date: event.currentTarget.value || null })}
          />
        </Table.Td>
      </Table.Tr>
    );
  }
  return (
    <Table.ScrollContainer minWidth={700} maxHeight={320} type="native">
      <Table stickyHeader withRowBorders={false} verticalSpacing={2} horizontalSpacing={2} fz="xs">
        <Table.Thead>
          <Table.Tr>
            {["No.", "Name", "Role", "Units", "Scale", "Offset", "Own date"].map((title) => (
              <Table.Th key={title}>{title}</Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>{bands.map(row)}</Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}
