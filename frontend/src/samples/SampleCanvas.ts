import L from "leaflet";
import type { BBox } from "rbush";
import { MAX_ZOOM } from "../map/view";
import type { SampleQueue } from "./queue/SampleQueue";
import { extent, grow, project, type Shape, ShapeIndex } from "./ShapeIndex";

const TILE_PX = 256;
const POINT_RADIUS_PX = 4;
/** How far a sample's paint reaches beyond its geometry. */
const REACH_PX = 8;
/** A tile with more samples than this draws the small ones as dots. */
const CROWD = 400;
const DOT_PX = 4;
const SELECTED_DOT = "#f0f";
const DOTS_ACROSS = TILE_PX / DOT_PX;
/** Tiles are stretched between zoom levels, and stay sharp when drawn this much finer. */
const DENSITY = 2;
/** A sample smaller than this has no room for a tint or for dashes. */
const SMALL_PX = 12;
/** More changes than this in one tile are quicker to paint afresh than one by one. */
const MOST_PATCHES = 20;

export interface SampleLook {
  colours: ReadonlyMap<number, string>;
  /** Sets that do not train are drawn hollow and dashed. */
  heldOutSets: ReadonlySet<number>;
}

interface Tile extends L.Coords {
  crowded?: boolean;
}

function tileBox({ x, y, z }: L.Coords): BBox {
  const side = 2 ** -z;
  return withReach(
    { minX: x * side, minY: y * side, maxX: (x + 1) * side, maxY: (y + 1) * side },
    z,
  );
}

function withReach(box: BBox, zoom: number): BBox {
  return grow(box, REACH_PX / (TILE_PX * 2 ** zoom));
}

function toBox(bounds: L.LatLngBounds): BBox {
  const [minX, minY] = project([bounds.getWest(), bounds.getNorth()]);
  const [maxX, maxY] = project([bounds.getEast(), bounds.getSouth()]);
  return { minX, minY, maxX, maxY };
}

function overlap(a: BBox, b: BBox): boolean {
  return a.minX <= b.maxX && b.minX <= a.maxX && a.minY <= b.maxY && b.minY <= a.maxY;
}

/** Samples painted on canvas tiles: panning moves finished tiles, and an edit repaints only its own. */
export class SampleCanvas extends L.GridLayer {
  private readonly index = new ShapeIndex();
  private readonly canvases = new Map<HTMLCanvasElement, Tile>();
  private look: SampleLook = { colours: new Map(), heldOutSets: new Set() };
  private selected: ReadonlySet<string> = new Set();
  private readonly waiting = new Set<HTMLCanvasElement>();
  private lifted?: string;

  constructor(
    private readonly queue: SampleQueue,
    pane: string,
  ) {
    super({ pane, maxZoom: MAX_ZOOM, noWrap: true, updateWhenZooming: false, keepBuffer: 1 });
    this.on("tileunload", ({ tile }) =>
      this.canvases.delete(tile as HTMLElement as HTMLCanvasElement),
    );
    this.update([...queue.samples.keys()]);
  }

  update(keys: string[]): void {
    this.repaint(
      this.index.update(keys.map((key) => [key, this.queue.samples.get(key)?.geometry])),
    );
  }

  setLook(look: SampleLook): void {
    this.look = look;
    for (const canvas of this.canvases.keys()) this.paintSoon(canvas);
  }

  /** Highlights the selection, and leaves out the sample that is lifted to be reshaped. */
  setSelection(selected: ReadonlySet<string>, lifted?: string): void {
    const affected = [...this.selected, ...selected];
    this.selected = selected;
    this.lifted = lifted;
    this.repaint(affected.flatMap((key) => this.index.get(key) ?? []));
  }

  keyAt({ lng, lat }: L.LatLng): string | undefined {
    return this.index.at(project([lng, lat]), REACH_PX / (TILE_PX * 2 ** this._map.getZoom()))?.key;
  }

  keysNear(bounds: L.LatLngBounds): string[] {
    return this.index.search(toBox(bounds)).map(({ key }) => key);
  }

  keysWithin(bounds: L.LatLngBounds): string[] {
    return this.index.within(toBox(bounds)).map(({ key }) => key);
  }

  protected override createTile(coords: L.Coords): HTMLElement {
    const canvas = document.createElement("canvas");
    canvas.width = canvas.height = 0;
    this.canvases.set(canvas, { ...coords } as Tile);
    this.paintSoon(canvas);
    return canvas;
  }

  /** A task for each tile, so that the map can move between them. */
  private paintSoon(canvas: HTMLCanvasElement): void {
    if (this.waiting.has(canvas)) return;
    this.waiting.add(canvas);
    setTimeout(() => {
      this.waiting.delete(canvas);
      const tile = this.canvases.get(canvas);
      if (tile) this.paint(canvas, tile);
    });
  }

  private repaint(places: BBox[]): void {
    for (const [canvas, tile] of this.canvases) {
      const box = tileBox(tile);
      const touching = places.filter((place) => overlap(place, box));
      if (tile.crowded && touching.length <= MOST_PATCHES) {
        for (const place of touching) this.patch(canvas, tile, withReach(place, tile.z));
      } else if (touching.length) {
        this.paint(canvas, tile);
      }
    }
  }

  private paint(canvas: HTMLCanvasElement, tile: Tile): void {
    const shapes = this.index.search(tileBox(tile));
    tile.crowded = shapes.length > CROWD;
    // Sizing a canvas clears it, and an empty one takes no memory.
    canvas.width = canvas.height = shapes.length ? TILE_PX * DENSITY : 0;
    const context = shapes.length && canvas.getContext("2d");
    if (!context) return;
    context.scale(DENSITY, DENSITY);
    context.lineJoin = "round";
    this.draw(context, tile, shapes);
  }

  /** Paints one box of a tile again, so that an edit does not pay for the crowd around it. */
  private patch(canvas: HTMLCanvasElement, tile: Tile, box: BBox): void {
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    const { toX, toY } = scales(tile);
    const [left, top] = [Math.floor(toX(box.minX)), Math.floor(toY(box.minY))];
    context.save();
    context.beginPath();
    context.rect(left, top, Math.ceil(toX(box.maxX)) - left, Math.ceil(toY(box.maxY)) - top);
    context.clip();
    context.clearRect(0, 0, TILE_PX, TILE_PX);
    const reached = withReach(box, tile.z);
    const own = tileBox(tile);
    this.draw(
      context,
      tile,
      this.index.search(reached).filter((shape) => overlap(shape, own)),
    );
    context.restore();
  }

  private draw(context: CanvasRenderingContext2D, tile: Tile, shapes: Shape[]): void {
    const { scale, toX, toY } = scales(tile);
    // One dot for each cell of the tile, however many samples share it.
    const dots = new Map<number, string>();
    for (const shape of shapes) {
      const sample = this.queue.samples.get(shape.key);
      if (!sample || shape.key === this.lifted) continue;
      const colour = this.look.colours.get(sample.class_id) ?? "#888";
      const selected = this.selected.has(shape.key);
      if (tile.crowded && extent(shape) * scale < REACH_PX) {
        const column = Math.floor(toX((shape.minX + shape.maxX) / 2) / DOT_PX);
        const row = Math.floor(toY((shape.minY + shape.maxY) / 2) / DOT_PX);
        const cell = row * DOTS_ACROSS + column;
        const inside = Math.min(row, column) >= 0 && Math.max(row, column) < DOTS_ACROSS;
        if (inside && (selected || !dots.has(cell)))
          dots.set(cell, selected ? SELECTED_DOT : colour);
      } else {
        trace(context, shape, toX, toY);
        ink(context, {
          colour,
          selected,
          solid: !shape.rings.length || extent(shape) * scale < SMALL_PX,
          heldOut: this.look.heldOutSets.has(sample.set_id),
        });
      }
    }
    for (const [cell, colour] of dots) {
      context.fillStyle = colour;
      const [column, row] = [cell % DOTS_ACROSS, Math.floor(cell / DOTS_ACROSS)];
      context.fillRect(column * DOT_PX, row * DOT_PX, DOT_PX - 1, DOT_PX - 1);
    }
  }
}

function scales({ x: column, y: row, z }: L.Coords) {
  const scale = TILE_PX * 2 ** z;
  return {
    scale,
    toX: (x: number) => x * scale - column * TILE_PX,
    toY: (y: number) => y * scale - row * TILE_PX,
  };
}

type Scale = (value: number) => number;

function trace(context: CanvasRenderingContext2D, shape: Shape, toX: Scale, toY: Scale): void {
  context.beginPath();
  for (const ring of shape.rings) {
    for (const [index, [x, y]] of ring.entries())
      context[index ? "lineTo" : "moveTo"](toX(x), toY(y));
    context.closePath();
  }
  for (const [x, y] of shape.points) {
    context.moveTo(toX(x) + POINT_RADIUS_PX, toY(y));
    context.arc(toX(x), toY(y), POINT_RADIUS_PX, 0, 2 * Math.PI);
  }
}

function ink(
  context: CanvasRenderingContext2D,
  style: { colour: string; selected: boolean; solid: boolean; heldOut: boolean },
): void {
  const { colour, selected, solid, heldOut } = style;
  const stroke = (paint: string, width: number, dashes: number[] = []) => {
    context.strokeStyle = paint;
    context.lineWidth = width;
    context.setLineDash(dashes);
    context.stroke();
  };
  // A white casing keeps an outline visible on dark imagery, and on a map of its own colour.
  if (selected) stroke("#000", 8);
  stroke("#fff", selected ? 6 : 3.25);
  context.globalAlpha = solid ? 1 : heldOut ? 0 : 0.3;
  context.fillStyle = heldOut ? "#fff" : colour;
  context.fill("evenodd");
  context.globalAlpha = 1;
  stroke(colour, 1.75, heldOut && !solid ? [5, 3] : []);
}
