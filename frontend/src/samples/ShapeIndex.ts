/** Samples projected once to Web Mercator, with the world one unit wide, and indexed by place. */
import type { Geometry, Position } from "geojson";
import RBush, { type BBox } from "rbush";

export type XY = [x: number, y: number];

export interface Shape extends BBox {
  key: string;
  /** Outlines and holes alike: the even-odd rule tells them apart. */
  rings: XY[][];
  points: XY[];
}

export function project([lon = 0, lat = 0]: Position): XY {
  return [lon / 360 + 0.5, 0.5 - Math.asinh(Math.tan((lat * Math.PI) / 180)) / (2 * Math.PI)];
}

function parts(geometry: Geometry): { rings?: Position[][]; points?: Position[] } {
  switch (geometry.type) {
    case "Point":
      return { points: [geometry.coordinates] };
    case "MultiPoint":
      return { points: geometry.coordinates };
    case "Polygon":
      return { rings: geometry.coordinates };
    case "MultiPolygon":
      return { rings: geometry.coordinates.flat() };
    default:
      return {};
  }
}

function toShape(key: string, geometry: Geometry): Shape {
  const { rings = [], points = [] } = parts(geometry);
  const shape = {
    key,
    rings: rings.map((ring) => ring.map(project)),
    points: points.map(project),
    minX: Infinity,
    minY: Infinity,
    maxX: -Infinity,
    maxY: -Infinity,
  };
  for (const positions of [shape.points, ...shape.rings]) {
    for (const [x, y] of positions) {
      shape.minX = Math.min(shape.minX, x);
      shape.minY = Math.min(shape.minY, y);
      shape.maxX = Math.max(shape.maxX, x);
      shape.maxY = Math.max(shape.maxY, y);
    }
  }
  return shape;
}

function encloses(rings: XY[][], [x, y]: XY): boolean {
  let inside = false;
  for (const ring of rings) {
    for (let index = 1; index < ring.length; index++) {
      const [[ax, ay], [bx, by]] = [ring[index - 1] as XY, ring[index] as XY];
      if (ay > y !== by > y && x < ax + ((y - ay) * (bx - ax)) / (by - ay)) inside = !inside;
    }
  }
  return inside;
}

export function extent(box: BBox): number {
  return Math.max(box.maxX - box.minX, box.maxY - box.minY);
}

export function grow({ minX, minY, maxX, maxY }: BBox, margin: number): BBox {
  return { minX: minX - margin, minY: minY - margin, maxX: maxX + margin, maxY: maxY + margin };
}

export class ShapeIndex {
  private readonly tree = new RBush<Shape>();
  private readonly shapes = new Map<string, Shape>();

  get(key: string): Shape | undefined {
    return this.shapes.get(key);
  }

  /** Replaces or removes these samples, and returns the places that they left or took. */
  update(geometries: [key: string, geometry: Geometry | undefined][]): BBox[] {
    const left = geometries.flatMap(([key]) => this.shapes.get(key) ?? []);
    for (const shape of left) {
      this.tree.remove(shape);
      this.shapes.delete(shape.key);
    }
    const taken = geometries.flatMap(([key, geometry]) => (geometry ? toShape(key, geometry) : []));
    for (const shape of taken) this.shapes.set(shape.key, shape);
    this.tree.load(taken);
    return [...left, ...taken];
  }

  search(box: BBox): Shape[] {
    return this.tree.search(box);
  }

  within(box: BBox): Shape[] {
    return this.search(box).filter(
      ({ minX, minY, maxX, maxY }) =>
        minX >= box.minX && minY >= box.minY && maxX <= box.maxX && maxY <= box.maxY,
    );
  }

  /** The smallest sample at a place. Points and specks count from as far as `reach`. */
  at([x, y]: XY, reach: number): Shape | undefined {
    return this.search(grow({ minX: x, minY: y, maxX: x, maxY: y }, reach))
      .filter(
        (shape) =>
          extent(shape) < reach ||
          encloses(shape.rings, [x, y]) ||
          shape.points.some(([px, py]) => Math.hypot(px - x, py - y) <= reach),
      )
      .sort((a, b) => extent(a) - extent(b))[0];
  }
}
