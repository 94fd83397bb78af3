"""Which pixels each shape covers, kept as runs so that a huge polygon costs only its rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from vereda.engine.grid import Grid, Window
from vereda.engine.kernel import kernel
from vereda.engine.samples import Shapes
from vereda.engine.values import Array

NOBODY, DISPUTED = -1, -2


@dataclass(frozen=True, eq=False)
class Footprints:
    """The pixels whose centres lie in each polygon, or that hold each point."""

    runs: Array
    """(run, 4): row, first column, column past the end, and shape; sorted by row."""
    subpixel: Array
    """Which polygons hold no pixel centre, and were given the pixel that they lie in."""
    ranks: Array
    """Each shape's place in an order that depends on where it is, never on the file's order."""

    @classmethod
    def of(cls, shapes: Shapes, grid: Grid) -> "Footprints":
        geometries = shapes.in_pixels(grid)
        parts, owners = shapely.get_parts(geometries, return_index=True)
        dimensions = shapely.get_dimensions(parts)
        runs = _polygon_runs(parts[dimensions == 2], owners[dimensions == 2], grid)

        subpixel = shapely.get_dimensions(geometries) == 2
        subpixel[runs[:, 3]] = False
        inner = np.flatnonzero(subpixel)
        traced = parts[dimensions < 2]
        lines = dimensions[dimensions < 2] == 1
        frame = shapely.box(0, 0, grid.width, grid.height)
        traced[lines] = shapely.segmentize(shapely.intersection(traced[lines], frame), 0.25)
        spots = np.concatenate([traced, shapely.point_on_surface(geometries[inner])])
        points, spot = shapely.get_coordinates(spots, return_index=True)
        owner = np.concatenate([owners[dimensions < 2], inner])[spot]
        columns, rows = np.floor(points + 1e-6).astype(np.int64).T
        inside = (rows >= 0) & (rows < grid.height) & (columns >= 0) & (columns < grid.width)
        runs = np.concatenate([runs, np.column_stack([rows, columns, columns + 1, owner])[inside]])
        subpixel &= np.bincount(owner[inside], minlength=len(geometries)) > 0

        places = np.column_stack([shapely.bounds(geometries), shapely.area(geometries)])
        ranks = np.argsort(np.lexsort(np.round(places, 3).T))
        return cls(runs[np.argsort(runs[:, 0], kind="stable")], subpixel, ranks)

    @cached_property
    def _rows(self) -> Array:
        return np.ascontiguousarray(self.runs[:, 0])

    @property
    def on_grid(self) -> Array:
        """Which shapes cover any pixel."""
        return np.bincount(self.runs[:, 3], minlength=len(self.ranks)) > 0

    def windows(self, side_px: int) -> list[Window]:
        """The smallest window around the covered pixels of each square of the grid."""
        rows, starts, ends, _ = self.runs.T
        first, spans = starts // side_px, (ends - 1) // side_px - starts // side_px + 1
        run = np.repeat(np.arange(len(rows)), spans)
        across = first[run] + np.arange(len(run)) - np.repeat(np.cumsum(spans) - spans, spans)
        squares = rows[run] // side_px << 32 | across
        order = np.argsort(squares, kind="stable")
        run, across = run[order], across[order]
        heads = np.unique(squares[order], return_index=True)[1]
        if not heads.size:
            return []
        top = np.minimum.reduceat(rows[run], heads)
        bottom = np.maximum.reduceat(rows[run], heads) + 1
        left = np.minimum.reduceat(np.maximum(starts[run], across * side_px), heads)
        right = np.maximum.reduceat(np.minimum(ends[run], (across + 1) * side_px), heads)
        return [
            Window(*w) for w in np.column_stack([top, left, bottom - top, right - left]).tolist()
        ]

    def paint(self, window: Window, codes: Array | None = None) -> tuple[Array, Array]:
        """The shape that owns each pixel, and which shapes share a pixel with another class.

        A pixel is `NOBODY`'s, `DISPUTED` between classes, or its lowest-ranked shape's.
        """
        first, last = np.searchsorted(self._rows, [window.row, window.row + window.height])
        owners = np.full((window.height, window.width), NOBODY, np.int64)
        codes = np.zeros_like(self.ranks) if codes is None else codes
        runs = self.runs[first:last]
        disputing = np.zeros(len(runs), bool)
        _paint(runs, self.ranks, codes, window.row, window.column, owners, disputing)
        return owners, runs[disputing, 3]

    def mask(self, window: Window) -> Array:
        return np.asarray(self.paint(window)[0] != NOBODY)


def _polygon_runs(polygons: Array, owners: Array, grid: Grid) -> Array:
    """Cross every edge with the rows of pixel centres, and pair the crossings along each row."""
    rings, polygon = shapely.get_rings(polygons, return_index=True)
    points, ring = shapely.get_coordinates(rings, return_index=True)
    edges = np.flatnonzero(ring[1:] == ring[:-1])
    (x0, y0), (x1, y1) = points[edges].T, points[edges + 1].T
    first, last = np.ceil(np.sort([y0, y1], axis=0) - 0.5).clip(0, grid.height).astype(np.int64)
    spans = last - first
    edge = np.repeat(np.arange(len(edges)), spans)
    rows = first[edge] + np.arange(len(edge)) - np.repeat(np.cumsum(spans) - spans, spans)
    x = x0[edge] + (rows + 0.5 - y0[edge]) * (x1 - x0)[edge] / (y1 - y0)[edge]
    columns = np.floor(x + 0.5).clip(0, grid.width).astype(np.int64)
    part = polygon[ring[edges]][edge]
    order = np.lexsort((columns, rows, part))
    enter, leave = order[::2], order[1::2]
    runs = np.column_stack([rows[enter], columns[enter], columns[leave], owners[part[enter]]])
    return runs[runs[:, 2] > runs[:, 1]]


@kernel
def _paint(
    runs: Array, ranks: Array, codes: Array, top: int, left: int, owners: Array, disputing: Array
) -> None:
    for settled in (False, True):
        for run in range(len(runs)):
            row, shape = runs[run, 0] - top, runs[run, 3]
            for column in range(
                max(runs[run, 1] - left, 0), min(runs[run, 2] - left, owners.shape[1])
            ):
                holder = owners[row, column]
                if settled:
                    disputing[run] |= holder == DISPUTED
                elif holder >= 0 and codes[holder] != codes[shape]:
                    owners[row, column] = DISPUTED
                elif holder == NOBODY or (holder >= 0 and ranks[shape] < ranks[holder]):
                    owners[row, column] = shape
