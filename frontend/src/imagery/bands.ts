import type { Band } from "../api/types";

type Role = NonNullable<Band["role"]>;

export const ROLES: Record<Role, string> = {
  coastal: "Coastal",
  blue: "Blue",
  green: "Green",
  yellow: "Yellow",
  red: "Red",
  rededge: "Red edge",
  rededge2: "Red edge 2",
  rededge3: "Red edge 3",
  nir: "Near infrared",
  nir2: "Near infrared 2",
  water_vapour: "Water vapour",
  cirrus: "Cirrus",
  swir1: "SWIR 1",
  swir2: "SWIR 2",
  thermal: "Thermal",
  thermal2: "Thermal 2",
  pan: "Panchromatic",
  hh: "Radar HH",
  hv: "Radar HV",
  vv: "Radar VV",
  vh: "Radar VH",
  ndvi: "NDVI",
  evi: "EVI",
  elevation: "Elevation",
  slope: "Slope",
  aspect: "Aspect",
  quality: "Quality",
};

const PRESETS = {
  "Natural colour": ["red", "green", "blue"],
  "Colour infrared": ["nir", "red", "green"],
  "Shortwave infrared": ["swir1", "nir", "red"],
  Agriculture: ["swir1", "nir", "blue"],
  "Built-up land": ["swir2", "swir1", "red"],
  "Radar HH, HV": ["hh", "hv", "hh"],
  "Radar VV, VH": ["vv", "vh", "vv"],
};

type Named = Pick<Band, "name" | "role" | "date">;

/** The band combinations that these roles allow, each as band numbers from 1 with commas. */
export function presetsFor(bands: Named[]): { label: string; value: string }[] {
  return Object.entries(PRESETS).flatMap(([label, roles]) => {
    const numbers = roles.map((role) => bands.findIndex((band) => band.role === role) + 1);
    return numbers.includes(0) ? [] : { label, value: numbers.join() };
  });
}

/** Whether most bands have no role. One that is named NDVI gets its role on import. */
export function lacksRoles(bands: Named[]): boolean {
  return bands.filter(({ role }) => !role).length > bands.length / 2;
}

export function bandLabel({ name, role }: Named): string {
  return role ? ROLES[role] : name;
}

/** Whether the bands are of several dates, which then are what tells them apart. */
export function spansDates(bands: Named[]): boolean {
  return new Set(bands.flatMap(({ date }) => date ?? [])).size > 1;
}

export function bandOptions(bands: Named[]): { label: string; value: number }[] {
  const dated = spansDates(bands);
  return bands.map((band, index) => {
    const [value, label] = [index + 1, bandLabel(band)];
    const parts = [label !== `Band ${value}` && value, label, dated && band.role && band.date];
    return { value, label: parts.filter(Boolean).join(" · ") };
  });
}

const LONGEST_TICK = 6;

/** What a chart writes under each band: its name, or its number if the names would overlap. */
export function bandTicks(names: string[]): string[] {
  const short = names.every((name) => name.length <= LONGEST_TICK);
  return short ? names : names.map((_, index) => `${index + 1}`);
}
