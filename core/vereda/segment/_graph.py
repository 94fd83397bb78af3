"""Objects and the borders between them, merged in whole passes."""

from collections.abc import Iterator

import numpy as np

from vereda.engine import Array, Window
from vereda.segment import _merging as kernels
from vereda.segment.criteria import Criterion

_METHODS = {
    "multiresolution": kernels.MULTIRESOLUTION,
    "edge": kernels.EDGE,
    "watershed": kernels.WATERSHED,
}


class Graph:
    """A row for each object and each border, in the columns that `_merging` names.

    Only the borders of `changed` objects are weighed; the others stand until one side changes.
    """

    def __init__(
        self, objects: Array, borders: Array, changed: Array, criterion: Criterion
    ) -> None:
        self.objects, self.borders, self._changed = objects, borders, changed
        self._parents = np.arange(len(objects), dtype=np.uint32)
        self._best = np.empty(len(objects), np.int64)
        self._heads = np.full(len(objects), kernels.NOWHERE, np.uint32)
        self._ranks = np.full(len(borders), kernels.NEVER)
        self._spare = np.empty(len(borders), np.uint32), np.empty_like(borders)
        rule = np.array([criterion.limit, criterion.shape, criterion.compactness], np.float64)
        self._rule = _METHODS[criterion.method], rule

    @classmethod
    def of_pixels(
        cls, values: Array, marks: Array, window: Window, criterion: Criterion
    ) -> "Graph":
        """From (band, row, column) with NaN gaps, and the marks above and left of each pixel."""
        objects = np.empty((window.size, kernels.BANDS + 2 * len(values)))
        borders = np.empty((2 * window.size, 4), np.uint32)
        values, marks = np.ascontiguousarray(values), np.ascontiguousarray(marks)
        count = kernels.start(values, np.isfinite(values[0]), marks, *window[:2], objects, borders)
        objects[:, kernels.HETEROGENEITY] = criterion.shape * (1 + 3 * criterion.compactness)
        return cls(objects, borders[:count], np.ones(window.size, bool), criterion)

    def merge_marked(self) -> None:
        kernels.merge_marked(self.objects, self.borders, self._parents, self._changed)
        self.roots()
        self._contract()

    def passes(self, held: Array) -> Iterator[int]:
        """Merge all that may, except the held objects, and yield each pass's count of merges."""
        while True:
            self._contract()
            state = self._parents, self._changed, held, self._best, self._spare[0]
            merges = kernels.merge_best(
                self.objects, self.borders, self._ranks, *state, *self._rule
            )
            if not merges:
                return
            yield merges

    def waiting(self) -> Array:
        """The pairs of objects whose merge is allowed, and was not made."""
        return self.borders[self._ranks[: len(self.borders)] != kernels.NEVER, :2]

    def merge_small(self, min_pixels: int, held: Array) -> None:
        sizes = self.objects[:, kernels.SIZE]
        small = np.count_nonzero((sizes < min_pixels) & self._standing())
        queues, entries = np.full(min_pixels, -1, np.int32), np.empty((2 * small, 2), np.int32)
        work = np.tile(np.array([-1, 0], np.int32), (len(sizes), 1))
        following = np.empty(2 * len(self.borders), np.int32)
        state = self._parents, self._changed, held, queues, entries, work, following
        kernels.merge_small(self.objects, self.borders, *state)
        self.roots()
        self._contract()

    def roots(self) -> Array:
        """The object that each of the first ones is now part of."""
        kernels.flatten(self._parents)
        return self._parents

    def numbering(self) -> tuple[Array, Array]:
        """Which objects remain, and each first one's number among them: from 1, or 0 in a gap."""
        standing = self._standing()
        return standing, (np.cumsum(standing, dtype=np.uint32) * standing)[self.roots()]

    def _standing(self) -> Array:
        whole = self._parents == np.arange(len(self._parents), dtype=np.uint32)
        return np.asarray(whole & (self.objects[:, kernels.SIZE] > 0))

    def _contract(self) -> None:
        state = self._changed, self._heads
        kept, count = kernels.contract(
            self.objects, self.borders, self._ranks, self._parents, *state, *self._spare
        )
        self.borders = self.borders[:count]
        touched = self.borders[kept:], self._ranks[kept:]
        kernels.rank_borders(self.objects, *touched, *state, *self._rule)
