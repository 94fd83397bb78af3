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
/** Tiles are stretched between zoom levels, and stay sharp when drawn this much finer. */
const DENSITY = 2;
/** A sample smaller than this has no room for a tint or for dashes. */
const SMALL_PX = 12;

export interface SampleLook {
  colours: ReadonlyMap<number, string>;
  /** Sets that do not train are drawn hollow and dashed. */
  heldOutSets: ReadonlySet<number>;
}

function tileBox({ x, y, z }: L.Coords): BBox {
  const side = 2 ** -z;
  return grow(
    { minX: x * side, minY: y * side, maxX: (x + 1) * side, maxY: (y + 1) * side },
    (side * REACH_PX) / TILE_PX,
  );
}

function overlap(a: BBox, b: BBox): boolean {
  return a.minX <= b.maxX && b.minX <= a.maxX && a.minY <= b.maxY && b.minY <= a.maxY;
}

/** Samples painted on canvas tiles: panning moves finished tiles, and an edit repaints only its own. */
export class SampleCanvas extends L.GridLayer {
  private readonly index = new ShapeIndex();
  private readonly canvases = new Map<HTMLCanvasElement, L.Coords>();
  private look: SampleLook = { colours: new Map(), heldOutSets: new Set() };
  private selected: ReadonlySet<string> = new Set();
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
    for (const [canvas, coords] of this.canvases) this.paint(canvas, coords);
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

  protected override createTile(coords: L.Coords): HTMLElement {
    const canvas = document.createElement("canvas");
    this.canvases.set(canvas, coords);
    this.paint(canvas, coords);
    return canvas;
  }

  private repaint(places: BBox[]): void {
    for (const [canvas, coords] of this.canvases) {
      const box = tileBox(coords);
      if (places.some((place) => overlap(place, box))) this.paint(canvas, coords);
    }
  }

  private paint(canvas: HTMLCanvasElement, coords: L.Coords): void {
    const shapes = this.index.search(tileBox(coords));
    // Sizing a canvas clears it, and an empty one takes no memory.
    canvas.width = canvas.height = shapes.length ? TILE_PX * DENSITY : 0;
    const context = shapes.length && canvas.getContext("2d");
    if (!context) return;
    context.scale(DENSITY, DENSITY);
    context.lineJoin = "round";
    const scale = TILE_PX * 2 ** coords.z;
    const toX = (x: number) => x * scale - coords.x * TILE_PX;
    const toY = (y: number) => y * scale - coords.y * TILE_PX;
    const dotBelowPx = shapes.length > CROWD ? REACH_PX : 0;

    for (const shape of shapes) {
      const sample = this.queue.samples.get(shape.key);
      if (!sample || shape.key === this.lifted) continue;
      const colour = this.look.colours.get(sample.class_id) ?? "#888";
      const selected = this.selected.has(shape.key);
      if (extent(shape) * scale < dotBelowPx) {
        context.fillStyle = selected ? "#fff" : colour;
        context.fillRect(
          toX((shape.minX + shape.maxX) / 2) - 1.5,
          toY((shape.minY + shape.maxY) / 2) - 1.5,
          3,
          3,
        );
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
  }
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
