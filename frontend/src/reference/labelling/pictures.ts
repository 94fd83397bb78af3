import { presetsFor } from "../../imagery/bands";
import type { Imagery } from "../../imagery/dated";
import type { Picture } from "../../side-by-side/pictures";

export interface DatedPicture extends Picture {
  /** Equal for the band combinations of one scene on one date. */
  moment: string;
  date?: string | null;
}

/** Each scene, and each date of a stack, in each of its band combinations. Never a map. */
export function picturesOf(scenes: Imagery[]): DatedPicture[] {
  return scenes.flatMap((scene) => {
    const dates = [...new Set(scene.bands.map(({ date }) => date))];
    const stacked = dates.length > 1 && dates.every(Boolean);
    return (stacked ? dates : [scene.date]).flatMap((date) => {
      const own = scene.bands.map((band) =>
        stacked && band.date !== date ? { ...band, role: null } : band,
      );
      const first = scene.bands.findIndex((band) => band.date === date) + 1;
      const presets: { label?: string; value?: string }[] = presetsFor(own);
      const plain = { label: undefined, value: stacked ? String(first) : undefined };
      return (presets.length ? presets : [plain]).map(({ label, value: bands }) => ({
        value: `${scene.layer}:${bands}`,
        label: [date, label, scene.name].filter(Boolean).join(" · "),
        layer: scene.layer,
        bands,
        date,
        moment: `${scene.layer} ${date}`,
      }));
    });
  });
}

/**
 * The first picture of the first, last and middle dates, and then other band combinations. Of a
 * series, only the dates that were mapped come first: in another year the ground may differ.
 */
export function startingPictures(pictures: DatedPicture[], mapped: string[]): DatedPicture[] {
  // Beside dated imagery, a scene without a date is likely to be heights or a mask.
  const dated = pictures.filter(({ date }) => date);
  const used = dated.filter(({ date }) => mapped.includes(date as string));
  const likely = [used, dated].find(({ length }) => length) ?? pictures;
  const firsts = likely.filter((one, index) => one.moment !== likely[index - 1]?.moment);
  const spread = [0, firsts.length - 1, firsts.length >> 1].flatMap((at) => firsts[at] ?? []);
  return [...new Set([...spread, ...likely, ...pictures])];
}
