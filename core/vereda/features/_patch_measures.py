"""The formulas of FRAGSTATS (McGarigal and Marks 1995), for a batch of patches at once."""

from collections.abc import Sequence

import numpy as np

from vereda.engine import Array, Context
from vereda.features import _patches as loops
from vereda.features._patchwork import MARGIN_PX, Patchwork


class _Batch:
    """Each metric is the method of its name."""

    def __init__(self, work: Patchwork, patches: slice, row_sizes: Array, depth: int) -> None:
        self._work, self._row_sizes, self._depth = work, row_sizes, depth
        self._starts = work.starts[patches.start : patches.stop + 1]
        self._counts = np.diff(self._starts)
        sums = np.empty((6, len(self._counts)))
        loops.tally(work.labels.ravel(), work.stride, work.cells, self._starts, row_sizes, sums)
        self._area_m2, self._perimeter_m, self._edges, self._links = sums[:4]
        self._centres = sums[4:]
        self.sizes = row_sizes.take((self._centres[0] + 0.5).astype(np.intp), axis=0)
        """(patch, 2): the width and height of a cell at the patch's centre."""

    def area(self) -> Array:
        return np.asarray(self._area_m2 / 1e4)

    def perim(self) -> Array:
        return np.asarray(self._perimeter_m)

    def gyrate(self) -> Array:
        work = self._work
        sums = loops.gyration(work.stride, work.cells, self._starts, self._centres, self.sizes)
        return np.asarray(
            np.where(self._counts == 1, self.sizes[:, 0] / 2, np.asarray(sums) / self._counts)
        )

    def para(self) -> Array:
        return np.asarray(self._perimeter_m / self.area())

    def shape(self) -> Array:
        return np.asarray(self._edges / (2 * np.ceil(2 * np.sqrt(self._counts))))

    def frac(self) -> Array:
        in_cells = sub_metre(self._row_sizes)
        length = self._edges if in_cells else self._perimeter_m
        area = self._counts if in_cells else self._area_m2
        frac = np.ones(len(area))
        np.divide(2 * np.log(length / 4), np.log(area), frac, where=self._counts > 1)
        return frac

    def circle(self) -> Array:
        work = self._work
        squared = loops.spans(work.stride, work.frame.height, work.cells, self._starts, self.sizes)
        return np.where(self._counts == 1, 0, 1 - self._area_m2 / (np.pi / 4 * squared))

    def contig(self) -> Array:
        return np.asarray(self._links / (12.0 * self._counts))

    def core(self) -> Array:
        first, work = self._starts[0], self._work
        areas, row_areas = np.zeros(len(self._counts)), self._row_sizes.prod(axis=1) / 1e4
        for start in range(first, self._starts[-1], 2**20):  # one patch can be most of the map
            cells = work.cells[start : min(start + 2**20, self._starts[-1])]
            inner = np.flatnonzero(work.survived[cells] >= self._depth).astype(np.int32)
            owners = work.labels.take(cells[inner]) - work.labels.flat[work.cells[first]]
            areas += np.bincount(owners, row_areas[cells[inner] // work.stride], len(areas))
        return areas

    def enn(self) -> Array:
        return self._work.near_distances(self._starts, self.sizes)


def sub_metre(row_sizes: Array) -> bool:
    return bool(row_sizes.prod(axis=1).min() < 0.99)


def measure(
    work: Patchwork, metrics: Sequence[str], row_sizes: Array, depth: int, context: Context
) -> Array:
    """float32 (metric, patch). `row_sizes` is (row, 2): the cells' width and height in metres."""
    row_sizes = np.pad(row_sizes, ((MARGIN_PX, MARGIN_PX), (0, 0)), "edge")
    table = np.empty((len(metrics), work.count), np.float32)
    table[:, 0] = np.nan

    def fill(patches: slice) -> tuple[Array, Array]:
        batch, values = _Batch(work, patches, row_sizes, depth), table[:, patches]
        for row, metric in zip(values, metrics, strict=True):
            row[:] = getattr(batch, metric)()
        values[:, work.classes(patches) == loops.NODATA] = np.nan
        far = np.flatnonzero(values[metrics.index("enn")] < 0 if "enn" in metrics else [])
        return far + patches.start, batch.sizes[far]

    unsettled = zip(*context.stage(0, 0.7).map(fill, work.batches()), strict=True)
    far, sizes = map(np.concatenate, unsettled)
    if len(far):
        table[metrics.index("enn"), far] = work.far_distances(far, sizes, context.stage(0.7, 1))
    return table
