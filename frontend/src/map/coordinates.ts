/** Places as people write them. */

export type Typed = { lat: number; lon: number } | { x: number; y: number };

const NUMBER = /[-+]?\d+(?:\.\d+)?/g;

/** Degrees, or degrees with minutes and perhaps seconds. */
function angle(parts: string[]): number {
  const [degrees = NaN, minutes = 0, seconds = 0] = parts.map((part) => Math.abs(Number(part)));
  if (minutes >= 60 || seconds >= 60) return NaN;
  return (parts[0]?.startsWith("-") ? -1 : 1) * (degrees + minutes / 60 + seconds / 3600);
}

/** The text of the two coordinates, each with its letter if it has one. */
function halves(text: string): string[] {
  if (/^[NSEW]/.test(text)) return text.split(/(?=[NSEW])/);
  if (/[NSEW]/.test(text)) return text.split(/(?<=[NSEW])/);
  const numbers = text.match(NUMBER) ?? [];
  const middle = numbers.length / 2;
  if (!Number.isInteger(middle)) return [];
  return [numbers.slice(0, middle).join(" "), numbers.slice(middle).join(" ")];
}

/** Latitude comes first, unless letters say otherwise. Larger numbers are an easting and a northing. */
export function parsePlace(written: string): Typed | undefined {
  let text = written.trim().toUpperCase().replaceAll(/[−–]/g, "-").replaceAll("º", "°");
  // Two commas between digits, and no point, are decimal commas.
  if (!text.includes(".") && text.match(/\d,\d/g)?.length === 2)
    text = text.replaceAll(/(?<=\d),(?=\d)/g, ".");
  if (/[A-DF-MO-RT-VX-Z]/.test(text)) return undefined;
  const pair = halves(text).filter((half) => /\d/.test(half));
  if (pair.length !== 2) return undefined;
  if (/[EW]/.test(pair[0] as string)) pair.reverse();
  if (/[EW]/.test(pair[0] as string) || /[NS]/.test(pair[1] as string)) return undefined;
  const [first = NaN, second = NaN] = pair.map((half) => {
    const value = angle(half.match(NUMBER) ?? []);
    return /[SW]/.test(half) ? -Math.abs(value) : value;
  });
  if (Math.max(Math.abs(first), Math.abs(second)) > 1000)
    return /[NE]/.test(text) ? { x: second, y: first } : { x: first, y: second };
  return Math.abs(first) <= 90 && Math.abs(second) <= 360 ? { lat: first, lon: second } : undefined;
}
