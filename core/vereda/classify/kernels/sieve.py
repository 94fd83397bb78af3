"""Remove a whole map's small patches, with only the tiles' edges in memory.

Each tile is labelled once, into a graph of its patches. A round joins the patches that meet at the
tiles' edges, and every small patch then takes the class of its largest neighbour at once. The
largest of those that change joins one that does not, so the patches grow fewer until none can.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from vereda.classify.kernels import runs
from vereda.engine import Array, Block, Context, Raster, RasterInfo, Window
from vereda.engine.shelf import Shelf

TILE_PX = 512
_NO_RUNS = np.empty(0, np.int32)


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
    on_disk = True

    def __init__(
        self, source: Raster, info: RasterInfo, least: int, diagonal: bool, context: Context
    ) -> None:
        self.info, self._least, self._diagonal = info, least, diagonal
        self._shelf = Shelf()
        tiles = list(info.grid.window.split(TILE_PX, TILE_PX))

        def begin(tile: Window) -> Rim:
            return self._label(tile, source.read(tile).filled(-1, np.int32)[0])

        rims, done = dict(zip(tiles, context.stage(0, 0.5).map(begin, tiles), strict=True)), 0.5
        while due := self._settle_rims(rims):
            stage, done = context.stage(done, (1 + done) / 2), (1 + done) / 2
            renewed = list(stage.map(lambda work: self._advance(*work), due))
            rims.update(zip((tile for tile, _, _ in due), renewed, strict=True))

    def _label(self, tile: Window, codes: Array) -> Rim:
        (ends, classes), width = runs.runs_of(codes), tile.width
        touching = runs.contacts(ends, width, self._diagonal)
        patches, count = runs.join(touching, classes)
        ranks, sides = runs.measure(ends, classes, patches, count, width)
        rows = (np.array([0, tile.height - 1]) * runs.STRIDE)[:, None] + np.arange(width)
        edge = np.append(patches[ends.searchsorted(rows.astype(np.int32), "right")], sides.T)
        pairs = runs.borders(touching, ends, width, patches, ranks, self._least)
        self._shelf.put((tile, "runs"), ends, patches)
        return self._survey(tile, np.arange(count, dtype=np.uint32), ranks, pairs, edge)

    def _survey(self, tile: Window, now: Array, ranks: Array, pairs: Array, edge: Array) -> Rim:
        """`now` is the patch that each of the first ones has become part of."""
        rim, line, best, among, restless = runs.rim_of(edge, pairs, ranks, self._least)
        self._shelf.put((tile, "graph"), now, ranks, pairs, edge, rim)
        across, down = line[: 2 * tile.width].reshape(2, -1), line[2 * tile.width :].reshape(2, -1)
        return Rim(ranks[rim], best, among, (*across, *down), restless)

    def _settle_rims(self, rims: dict[Window, Rim]) -> list[tuple[Window, Array, Array]]:
        """The tiles that may change, each with its edge patches' true ranks and next classes."""
        starts = np.cumsum([0, *(len(rim.ranks) for rim in rims.values())]).tolist()
        own = np.concatenate([rim.ranks for rim in rims.values()])
        classes, seams = runs.classes_of(own), self._seams(list(rims.values()), starts)
        patches, count = runs.join(seams, classes)
        ranks, best = runs.pooled(own, classes, patches, count), np.zeros(count, np.int64)
        np.maximum.at(best, patches, np.concatenate([rim.best for rim in rims.values()]))
        within = [rim.pairs + start for rim, start in zip(rims.values(), starts, strict=False)]
        runs.offer(best, patches[np.concatenate([seams, *within])], ranks)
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
        now, own, pairs, edge, rim = self._shelf.get((tile, "graph"))
        ranks, best = own.copy(), np.zeros_like(own)
        ranks[rim] = rim_ranks
        runs.offer(best, pairs, ranks)
        classes = runs.absorbed(ranks, best, self._least)
        classes[rim] = rim_classes
        groups, count = runs.join(pairs, classes)
        ranks = runs.pooled(own, classes, groups, count)
        pairs = runs.borders(pairs, _NO_RUNS, 0, groups, ranks, self._least)
        return self._survey(tile, groups.take(now), ranks, pairs, groups.take(edge))

    def _read(self, window: Window) -> Block:
        values = np.empty((1, window.height, window.width), self.info.dtype)
        rows = range(window.row // TILE_PX * TILE_PX, window.row + window.height, TILE_PX)
        columns = range(window.column // TILE_PX * TILE_PX, window.column + window.width, TILE_PX)
        for row in rows:
            for column in columns:
                tile = Window(row, column, TILE_PX, TILE_PX).overlap(self.grid.window)
                shared = tile.overlap(window)
                now, ranks, *_ = self._shelf.get((tile, "graph"))
                codes = np.where(ranks > 0, runs.classes_of(ranks), self.info.nodata or 0)
                pixels = np.empty((tile.height, tile.width), values.dtype)
                runs.paint(
                    *self._shelf.get((tile, "runs")), codes.astype(values.dtype).take(now), pixels
                )
                values[0][shared.within(window).slices] = pixels[shared.within(tile).slices]
        return Block.of(values, window, self.info.nodata)
