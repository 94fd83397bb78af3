/**
 * Two pictures of one place. The address holds them: `beside` says how they are shown, `picture`
 * names the one that is brought in, and `against` what stands in for the layer list's own layers.
 */
import { getParam, setParams, useParam } from "../app/address";
import { useSources } from "../derived/sources";
import { presetsFor } from "../imagery/bands";
import { useScene } from "../imagery/scenes";
import { useTileJson, useTiles } from "../map/tiles";

export type Arrangement = "swipe" | "linked";

/** For a scene whose bands have no roles yet. */
const BY_NUMBER = ["3,2,1", "4,3,2"].map((value) => ({ value, label: `Bands ${value}` }));

/** A layer in one choice of bands. */
export interface Picture {
  value: string;
  label: string;
  layer: string;
  bands?: string;
}

export function showOnePicture(): void {
  setParams({ beside: undefined, picture: undefined, against: undefined });
}

/** Shows two pictures this way, or stops if they are so shown already. */
export function toggleArrangement(wanted: Arrangement): void {
  if (wanted === getParam("beside")) showOnePicture();
  else setParams({ beside: wanted });
}

/** Every scene and result that has tiles, the shown scene first, in each of its band presets. */
export function usePictures(): Picture[] {
  const shown = useScene()?.layer;
  return useSources()
    .toSorted((a, b) => Number(b.layer === shown) - Number(a.layer === shown))
    .flatMap(({ id, name, layer, bands, binding }) => {
      if (!layer) return [];
      const byRole = presetsFor(bands);
      const guessed = !byRole.length && binding.scene_id && bands.length >= 4;
      const presets = (guessed ? BY_NUMBER : byRole).map(({ label, value }) => ({
        value: `${id}:${value}`,
        label: `${label} · ${name}`,
        layer,
        bands: value,
      }));
      return presets.length ? presets : { value: id, label: name, layer };
    });
}

export function useSides(): { picture?: Picture; against?: Picture } {
  const pictures = usePictures();
  const [picture, against] = [useParam("picture"), useParam("against")].map((chosen) =>
    pictures.find(({ value }) => value === chosen),
  );
  // The first is what the map shows by default, so the second makes a better start.
  return { picture: picture ?? pictures[1] ?? pictures[0], against };
}

export function usePictureTiles(pane: string, { layer, bands }: Picture): void {
  const { data } = useTileJson(layer, { bands });
  useTiles(pane, data);
}
