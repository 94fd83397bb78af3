"""Remove a whole map's small patches, with only the tiles' edges in memory.

Each round labels the tiles that changed and joins the patches that meet at their edges. Then every
small patch takes the class of its largest neighbour at once. The largest of those that change joins
one that does not, so the patches grow fewer until none can change.
"""

import shutil
import tempfile
import weakref
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from vereda.classify.kernels import runs
from vereda.engine import Array, Block, Context, Raster, RasterInfo, Window

TILE_PX = 512


@dataclass(frozen=True, eq=False)
class Rim:
    """What the other tiles must know of one. Its patches on the edge are numbered from 0."""

    ranks: Array
    best: Array
    pairs: Array
    lines: tuple[Array, ...]
    """The patch at each pixel of the top, bottom, left and right."""
    restless: bool
    """Whether a small patch away from the edge has a neighbour."""


class Sieved(Raster):
    def __init__(
        self, source: Raster, info: RasterInfo, least: int, diagonal: bool, context: Context
    ) -> None:
        self.info, self._least, self._diagonal = info, least, diagonal
        self._folder = Path(tempfile.mkdtemp(prefix="vereda-"))
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        tiles = list(info.grid.window.split(TILE_PX, TILE_PX))
        self._layouts: dict[Window, list[tuple[np.dtype[np.generic], int]]] = {}

        def begin(tile: Window) -> Rim:
            return self._survey(tile, *runs.runs_of(source.read(tile).filled(-1, np.int32)[0]))

        rims, done = dict(zip(tiles, context.stage(0, 0.5).map(begin, tiles), strict=True)), 0.5
        while due := self._settle_rims(rims):
            stage, done = context.stage(done, (1 + done) / 2), (1 + done) / 2
            renewed = list(stage.map(lambda work: self._advance(*work), due))
            rims.update(zip((tile for tile, _, _ in due), renewed, strict=True))

    def _survey(self, tile: Window, ends: Array, classes: Array) -> Rim:
        width = tile.width
        touching = runs.contacts(ends, width, self._diagonal)
        patches, count = runs.join(touching, classes)
        ranks, sides = runs.measure(ends, classes, patches, count, width)
        rows = (np.array([0, tile.height - 1]) * runs.STRIDE)[:, None] + np.arange(width)
        lines = [*patches[ends.searchsorted(rows.astype(np.int32), "right")], *sides.T]
        on_edge = np.zeros(count, bool)
        on_edge[np.concatenate(lines)] = True
        best, pairs = runs.neighbours(ends, touching, patches, ranks, on_edge, width, self._least)
        rim, numbers = np.flatnonzero(on_edge), np.empty(count, np.uint32)
        numbers[rim] = np.arange(len(rim))
        outer = on_edge[pairs[:, 0]]
        self._save(tile, ends, patches, ranks, best, rim, pairs)
        restless = not outer.all() or np.count_nonzero(best) > np.count_nonzero(best[rim])
        on_lines = tuple(numbers[line] for line in lines)
        return Rim(
            ranks[rim], best[rim], numbers[pairs.compress(outer, 0)], on_lines, bool(restless)
        )

    def _settle_rims(self, rims: dict[Window, Rim]) -> list[tuple[Window, Array, Array]]:
        """The tiles that may change, each with its edge patches' true ranks and next classes."""
        starts = np.cumsum([0, *(len(rim.ranks) for rim in rims.values())]).tolist()
        own = np.concatenate([rim.ranks for rim in rims.values()])
        classes, seams = runs.classes_of(own), self._seams(list(rims.values()), starts)
        patches, count = runs.join(seams, classes)
        ranks, best = np.zeros((2, count), np.int64)
        np.add.at(ranks, patches, own & -runs.CODES)
        ranks[patches] |= own & (runs.CODES - 1)
        np.maximum.at(best, patches, np.concatenate([rim.best for rim in rims.values()]))
        within = [rim.pairs + start for rim, start in zip(rims.values(), starts, strict=False)]
        runs.offer(best, patches[np.concatenate([seams, seams[:, ::-1], *within])], ranks)
        following = runs.absorbed(ranks, best, self._least)[patches]
        changed, ranks = following != classes, ranks[patches]
        return [
            (tile, ranks[first:end], following[first:end])
            for (tile, rim), first, end in zip(rims.items(), starts, starts[1:], strict=False)
            if rim.restless or changed[first:end].any()
        ]

    def _seams(self, rims: list[Rim], starts: list[int]) -> Array:
        """(pair, 2): the edge patches that face each other across the tiles' borders."""
        across = -(-self.grid.width // TILE_PX)
        layout, pairs = np.arange(len(rims)).reshape(-1, across), [np.empty((0, 2), np.uint32)]

        def line(tiles: Array, side: int) -> Array:
            return np.concatenate([rims[n].lines[side] + starts[n] for n in tiles])

        for tiles, near, far in ((layout, 0, 1), (layout.T, 2, 3)):
            for before, after in pairwise(tiles):
                a, b = line(before, far), line(after, near)
                for x, y in [(a, b), *([(a[1:], b[:-1]), (a[:-1], b[1:])] * self._diagonal)]:
                    new = np.ones(len(x), bool)
                    new[1:] = (x[1:] != x[:-1]) | (y[1:] != y[:-1])
                    pairs.append(np.column_stack([x[new], y[new]]))
        return np.concatenate(pairs)

    def _advance(self, tile: Window, rim_ranks: Array, rim_classes: Array) -> Rim:
        ends, patches, ranks, best, rim, pairs = self._load(tile)
        ranks[rim] = rim_ranks
        runs.offer(best, pairs.reshape(-1, 2), ranks)
        classes = runs.absorbed(ranks, best, self._least)
        classes[rim] = rim_classes
        return self._survey(tile, *runs.merged_runs(ends, patches, classes, tile.width))

    def _save(self, tile: Window, *arrays: Array) -> None:
        self._layouts[tile] = [(array.dtype, array.size) for array in arrays]
        with (self._folder / f"{tile.row}-{tile.column}").open("wb") as file:
            file.writelines(array.data for array in arrays)

    def _load(self, tile: Window) -> list[Array]:
        with (self._folder / f"{tile.row}-{tile.column}").open("rb") as file:
            return [np.fromfile(file, dtype, size) for dtype, size in self._layouts[tile]]

    def _read(self, window: Window) -> Block:
        values = np.empty((1, window.height, window.width), self.info.dtype)
        rows = range(window.row // TILE_PX * TILE_PX, window.row + window.height, TILE_PX)
        columns = range(window.column // TILE_PX * TILE_PX, window.column + window.width, TILE_PX)
        for row in rows:
            for column in columns:
                tile = Window(row, column, TILE_PX, TILE_PX).overlap(self.grid.window)
                shared = tile.overlap(window)
                ends, patches, ranks, *_ = self._load(tile)
                codes = np.where(ranks > 0, runs.classes_of(ranks), self.info.nodata or 0)
                pixels = np.empty((tile.height, tile.width), values.dtype)
                runs.paint(ends, patches, codes.astype(values.dtype), pixels)
                values[0][shared.within(window).slices] = pixels[shared.within(tile).slices]
        return Block.of(values, window, self.info.nodata)
