"""The patches of a whole map, and the search for each one's nearest neighbour."""

from functools import cached_property

import numpy as np

from vereda.classify.kernels import runs
from vereda.engine import Array, Context, Raster, Window
from vereda.errors import LimitExceeded
from vereda.features import _patches as loops

MARGIN_PX = 8
"""Of nodata around the map. Neighbours are first sought within this reach, cell by cell."""
_TILE_PX = 512
_MAX_PIXELS = 500_000_000
_BATCH = 2**17


class Patchwork:
    """Patches are numbered from 1, those of nodata among them; 0 is the margin."""

    def __init__(self, class_map: Raster, diagonal: bool, context: Context) -> None:
        self.frame = class_map.grid.window.padded(MARGIN_PX)
        if self.frame.size > _MAX_PIXELS:
            raise LimitExceeded("Patches are measured on up to 500 million pixels. Clip the map.")
        self.stride, shape = self.frame.width, (self.frame.height, self.frame.width)
        self.labels = np.zeros(shape, np.int32)
        self.codes = np.full(shape, loops.NODATA, np.uint16)
        classes = self._label_tiles(class_map, diagonal, context)
        numbers, self.count = runs.join(self._seams(diagonal), classes)
        del classes
        starts, self.cells = np.zeros(self.count + 2, np.int32), np.empty(self.frame.size, np.int32)
        loops.group(self.labels.ravel(), numbers, starts, self.cells)
        self.starts = starts[:-1]

    def _label_tiles(self, class_map: Raster, diagonal: bool, context: Context) -> Array:
        """Label each tile apart, and return the class of every label."""

        def label(tile: Window) -> tuple[Array, Array]:
            codes = class_map.read(tile).filled(loops.NODATA, np.int32)[0]
            self.codes[tile.within(self.frame).slices] = codes
            ends, run_classes = runs.runs_of(codes)
            patches, count = runs.join(runs.contacts(ends, tile.width, diagonal), run_classes)
            classes = np.empty(count, np.int32)
            classes[patches] = run_classes
            runs.paint(ends, patches, np.arange(count, dtype=np.int32), codes)
            return codes, classes

        tiles = list(class_map.grid.window.split(_TILE_PX, _TILE_PX))
        found, first = [np.array([-1], np.int32)], 1
        for tile, (labels, classes) in zip(tiles, context.map(label, tiles), strict=True):
            np.add(labels, first, out=self.labels[tile.within(self.frame).slices])
            found.append(classes)
            first += len(classes)
        return np.concatenate(found)

    def _seams(self, diagonal: bool) -> Array:
        """(pair, 2): the labels that face each other across the tiles' borders."""
        pairs = []
        for labels in (self.labels, self.labels.T):
            after = np.arange(MARGIN_PX + _TILE_PX, len(labels), _TILE_PX)
            for shift in (-1, 0, 1) if diagonal else (0,):
                facing = np.roll(labels[after], shift, axis=1)
                pairs.append(np.column_stack([labels[after - 1].ravel(), facing.ravel()]))
        return np.concatenate(pairs).astype(np.uint32)

    def batches(self) -> list[slice]:
        """Ranges of patches with about equally many cells."""
        marks = np.arange(int(self.starts[1]), self.frame.size, _BATCH, dtype=np.int32)
        bounds = np.unique(np.append(self.starts.searchsorted(marks), self.count)).tolist()
        return list(map(slice, bounds, bounds[1:]))

    def classes(self, patches: slice) -> Array:
        return self.codes.take(self.cells[self.starts[patches]])

    @cached_property
    def survived(self) -> Array:
        """How many erosions each cell survives, so 0 on a patch's edge."""
        survived = np.zeros(self.frame.size, np.uint8)
        loops.erosions(self.labels.ravel(), self.stride, survived)
        return survived

    def near_distances(self, starts: Array, sizes: Array) -> Array:
        """To the nearest patch of the same class, or -1 where that is past the margin's reach."""
        rows, columns = np.indices((2 * MARGIN_PX + 1,) * 2).reshape(2, -1) - MARGIN_PX
        squared = rows**2 + columns**2
        order = np.argsort(squared)[: np.count_nonzero(squared <= MARGIN_PX**2)]
        steps = np.column_stack([rows * self.stride + columns, columns**2, rows**2])[order]
        flat = self.labels.ravel(), self.codes.ravel(), self.survived
        return np.asarray(loops.nearby(*flat, self.cells, starts, sizes, steps))

    def far_distances(self, patches: Array, sizes: Array, context: Context) -> Array:
        """The same at any distance, and infinite for a class's only patch."""
        depth = max(int(max(self.labels.shape)).bit_length() - loops.LEAF_BITS, 0) + 1
        shapes = (np.array(self.labels.shape) >> loops.LEAF_BITS + np.arange(depth)[:, None]) + 1
        ends = shapes.prod(axis=1).cumsum()
        levels = np.column_stack([[0, *ends[:-1]], shapes[:, 1]])
        classes, found = self.classes(slice(0, self.count)), np.empty(len(patches))
        wanted = classes[patches]

        def search(code: int) -> None:
            tree, chosen = np.zeros(ends[-1], np.int32), np.flatnonzero(wanted == code)
            members = np.flatnonzero(classes == code)
            loops.occupy(self.stride, self.cells, self.starts, members, levels, tree)
            whole = self.labels, self.codes, self.survived, self.cells, self.starts
            found[chosen] = loops.faraway(*whole, sizes[chosen], patches[chosen], levels, tree)

        list(context.map(search, np.unique(wanted).tolist()))
        return found
