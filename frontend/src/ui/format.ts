const NO_VALUE = "–";
type Maybe = number | null | undefined;

export function count(value: number): string {
  return value.toLocaleString("en");
}

export function plural(value: number, one: string, many = `${one}s`): string {
  return `${count(value)} ${value === 1 ? one : many}`;
}

export function percent(share: Maybe): string {
  return share == null ? NO_VALUE : `${(share * 100).toFixed(1)}%`;
}

export function percentRange(range: readonly number[] | null | undefined): string {
  return range ? `${range.map((share) => (share * 100).toFixed(1)).join("–")}%` : NO_VALUE;
}

export function pValue(p: number): string {
  return p < 0.001 ? "< 0.001" : p.toFixed(3);
}

/** Four significant digits, but every digit before the point. */
export function quantity(value: Maybe): string {
  if (value == null) return NO_VALUE;
  if (Math.abs(value) >= 1000) return count(Math.round(value));
  return value.toLocaleString("en", { maximumSignificantDigits: 4 });
}

/** Writes a table's areas with one number of decimals, which its largest figure sets. */
export function hectaresLike(largest: number): (area: number) => string {
  const decimals = largest >= 10_000 ? 0 : largest >= 100 ? 1 : 2;
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return (area) => area.toLocaleString("en", digits);
}

export function duration(seconds: number): string {
  if (seconds < 60) return `${Math.ceil(seconds)} s`;
  if (seconds < 5400) return `${Math.round(seconds / 60)} min`;
  return `${(seconds / 3600).toFixed(1)} h`;
}

export function day(timestamp: string): string {
  return new Date(timestamp).toLocaleDateString("en-GB", { dateStyle: "medium" });
}

export function moment(timestamp: string): string {
  return new Date(timestamp).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
}

const SPELLINGS = new Map(
  [
    "ACCA",
    "COST",
    "CRS",
    "dB",
    "DOS1",
    "Enhanced Lee",
    "Gamma-MAP",
    "HPF",
    "IHS",
    "PCA",
    "Landsat C1",
    "Landsat C2",
    "Sentinel2 SCL",
    "TOA",
    ..."MLC KNN SVM ARTMAP NDVI GNDVI NDRE NDWI MNDWI NDMI NDBI NBR SAVI EVI EVI2".split(" "),
  ].map((word) => [word.toLowerCase().replace(/\W/, "_"), word]),
);

/** `max_depth` as "Max depth", and `toa` as "TOA". */
export function sentence(name: string): string {
  const spelt = SPELLINGS.get(name);
  if (spelt) return spelt;
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}
