/** Tiles that the browser colours itself, so that a slider or a label shows at once. */
import L from "leaflet";
import { useEffect, useRef } from "react";
import { fetchTileJson, tileJsonOptions } from "../map/tiles";
import { MAX_ZOOM, toLatLngBounds, useMap } from "../map/view";
import { useProjectQuery } from "../workspace/project";

export const LEVELS = 256;
const SIDE = 256;

/** For each grey level, a colour as #rrggbb, or nothing to leave it clear. */
export type Palette = (string | undefined)[];

function packed(palette: Palette): Uint32Array {
  const bytes = new Uint8Array(4 * LEVELS);
  palette.forEach((colour, level) => {
    const parts = colour?.match(/\w\w/g)?.map((part) => Number.parseInt(part, 16));
    if (parts) bytes.set([...parts, 255], 4 * level);
  });
  return new Uint32Array(bytes.buffer);
}

class Recoloured extends L.GridLayer {
  private colours = packed([]);
  private readonly greys = new Map<HTMLElement, Uint8ClampedArray>();

  constructor(
    private readonly address: string,
    options: L.GridLayerOptions,
  ) {
    super(options);
    this.on("tileunload", ({ tile }) => this.greys.delete(tile));
  }

  recolour(palette: Palette): void {
    this.colours = packed(palette);
    for (const [tile, grey] of this.greys) this.paint(tile as HTMLCanvasElement, grey);
  }

  protected override createTile(place: L.Coords, done: L.DoneCallback): HTMLElement {
    const tile = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
    const image = new Image();
    image.onerror = () => done(new Error("The tile did not load."), tile);
    image.onload = () => {
      const context = tile.getContext("2d", { willReadFrequently: true });
      if (!context || !tile.isConnected) return;
      context.drawImage(image, 0, 0);
      const grey = context.getImageData(0, 0, SIDE, SIDE).data;
      this.greys.set(tile, grey);
      this.paint(tile, grey);
      done(undefined, tile);
    };
    image.src = L.Util.template(this.address, place);
    return tile;
  }

  private paint(tile: HTMLCanvasElement, grey: Uint8ClampedArray): void {
    const picture = new ImageData(SIDE, SIDE);
    const pixels = new Uint32Array(picture.data.buffer);
    for (let n = 0; n < pixels.length; n++)
      if (grey[4 * n + 3]) pixels[n] = this.colours[grey[4 * n] as number] as number;
    tile.getContext("2d")?.putImageData(picture, 0, 0);
  }
}

/** Shows a layer's first band, cut into `LEVELS` from `low` to `high`, in a palette's colours. */
export function useRecoloured(
  pane: string,
  layer: string | undefined,
  [low, high]: [number, number],
  palette: Palette,
): void {
  const map = useMap();
  const shown = useRef<Recoloured>(undefined);
  const { data } = useProjectQuery(["tilejson", layer, low, high], {
    queryFn: () => fetchTileJson(layer as string, { bands: "1", low: `${low}`, high: `${high}` }),
    enabled: !!layer,
    ...tileJsonOptions,
    placeholderData: undefined,
  });

  useEffect(() => {
    const address = data?.tiles[0];
    if (!address) return;
    // A canvas may read only what came from the page's own origin.
    const tiles = new Recoloured(address.slice(address.lastIndexOf("api/v1/")), {
      pane,
      bounds: toLatLngBounds(data.bounds),
      maxZoom: MAX_ZOOM,
      minZoom: data.minzoom,
      maxNativeZoom: data.native_zoom + 4,
      className: "recoloured",
    });
    shown.current = tiles.addTo(map);
    return () => void tiles.remove();
  }, [map, pane, data]);

  useEffect(() => shown.current?.recolour(palette));
}
