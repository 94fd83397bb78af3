"""Trace a raster of labels into polygons, strip by strip."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
import shapely
from rasterio.features import shapes

from vereda.engine.context import Context
from vereda.engine.grid import Grid, Window
from vereda.engine.ground import Ground
from vereda.engine.raster import Block, Raster
from vereda.engine.values import Array

_STRIP_PIXELS = 2**20


@dataclass(frozen=True, eq=False)
class Regions:
    """4-connected regions of equal pixels."""

    labels: Array
    outlines: Array
    """Polygons with x as the grid's column and y as its row."""
    areas_m2: Array
    """NaN on a grid without a coordinate system."""


@dataclass(frozen=True, eq=False)
class _Strip:
    regions: Regions
    top: Array
    bottom: Array
    """Which region holds each pixel of the row, or -1."""


def on_ground(outlines: Array, grid: Grid) -> Array:
    """Geometries in pixels, moved to the grid's coordinate system."""
    return np.asarray(shapely.transform(outlines, lambda p: np.column_stack(grid.to_ground(*p.T))))


def regions(labels: Raster, context: Context | None = None) -> Iterator[Regions]:
    """The regions that each strip of rows completes. Only unfinished ones are held meanwhile."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    labels, grid = labels.select([1]), labels.grid
    windows = list(grid.window.split(max(1, _STRIP_PIXELS // grid.width), grid.width))
    ground = Ground(grid) if grid.crs else None
    open_labels, open_areas, open_pieces = np.zeros(0, np.int64), np.zeros(0), list[list[object]]()
    above = np.full(grid.width, -1)
    for block in (context or Context()).map(labels.read, windows):
        strip = _trace(block, ground)
        held, new = len(open_labels), strip.regions
        values, areas = np.append(open_labels, new.labels), np.append(open_areas, new.areas_m2)
        outlines = np.append(np.empty(held, object), new.outlines)
        pairs = np.stack([above, strip.top + held])[:, (above >= 0) & (strip.top >= 0)]
        pairs = pairs[:, values[pairs[0]] == values[pairs[1]]]
        links = coo_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=(len(values),) * 2)
        group = connected_components(links, directed=False)[1]
        firsts = np.unique(group, return_index=True)[1]
        values, areas = values[firsts], np.bincount(group, areas).astype(np.float64)

        going_on = (strip.bottom >= 0) & (block.window != windows[-1])
        still_open, places = np.unique(group[strip.bottom[going_on] + held], return_inverse=True)
        above = np.full(grid.width, -1)
        above[going_on] = places
        open_labels, open_areas = values[still_open], areas[still_open]
        pieces = defaultdict[int, list[object]](list)  # only of regions that cross a strip's edge
        for member in np.flatnonzero(np.isin(group, [*group[:held], *still_open])).tolist():
            pieces[group[member]] += open_pieces[member] if member < held else [outlines[member]]
        open_pieces, outlines = [pieces.pop(number) for number in still_open], outlines[firsts]
        for number, parts in pieces.items():
            outlines[number] = _joined(parts)
        done = np.delete(np.arange(len(firsts)), still_open)
        yield Regions(values[done], outlines[done], areas[done])


def _joined(pieces: list[object]) -> object:
    if len(pieces) == 1:
        return pieces[0]
    # No hole reaches a strip's edge, so the union need not work through them.
    outer = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(pieces)))
    rings, piece = shapely.get_rings(pieces, return_index=True)
    holes = rings[np.diff(piece, prepend=-1) == 0]
    return shapely.Polygon(outer.exterior, [*outer.interiors, *holes])


def _trace(block: Block, ground: Ground | None) -> _Strip:
    window = block.window
    distinct, numbers = np.unique(block.filled(0, np.int64)[0], return_inverse=True)
    found, points, ring_sizes, ring_counts = [], array("d"), [], []
    for polygon, number in shapes(numbers.astype(np.int32), block.valid, connectivity=4):
        found.append(int(number))
        ring_counts.append(len(polygon["coordinates"]))
        for ring in polygon["coordinates"]:
            ring_sizes.append(len(ring))
            points.extend(chain.from_iterable(ring))
    corners = np.frombuffer(points).reshape(-1, 2) + np.array([0, window.row])
    ring = np.repeat(np.arange(len(ring_sizes)), ring_sizes)
    owner = np.repeat(np.arange(len(found)), ring_counts)
    outlines = np.zeros(0, object)
    if found:
        starts = np.cumsum([0, *ring_sizes]), np.cumsum([0, *ring_counts])
        outlines = shapely.from_ragged_array(shapely.GeometryType.POLYGON, corners, starts)

    def holders(y: int) -> Array:
        on_line = corners[:, 1] == y
        edges = np.flatnonzero(on_line[:-1] & on_line[1:] & (ring[:-1] == ring[1:]))
        starts, ends = np.sort([corners[edges, 0], corners[edges + 1, 0]], axis=0).astype(np.int64)
        steps = np.zeros(window.width + 1, np.int64)
        steps[starts] += owner[ring[edges]] + 1
        steps[ends] -= owner[ring[edges]] + 1
        return np.asarray(steps.cumsum()[:-1] - 1)

    traced = Regions(distinct[found], outlines, _areas_m2(outlines, ground, window))
    return _Strip(traced, holders(window.row), holders(window.row + window.height))


def _areas_m2(outlines: Array, ground: Ground | None, window: Window) -> Array:
    if ground is None:
        return np.full(len(outlines), np.nan)
    if ground.uniform_area_m2 is not None:
        return np.asarray(shapely.area(outlines) * ground.uniform_area_m2)
    # Within a strip, pixel areas change almost linearly, so that at the centroid is the mean.
    from scipy.ndimage import map_coordinates

    x, y = shapely.get_coordinates(shapely.centroid(outlines)).T - 0.5
    each = map_coordinates(
        ground.pixel_areas_m2(window), [y - window.row, x], order=1, mode="nearest"
    )
    return np.asarray(shapely.area(outlines) * each)
