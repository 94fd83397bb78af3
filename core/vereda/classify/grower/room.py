"""What the kernels work on. They allocate nothing themselves."""

from typing import NamedTuple

import numpy as np
from numba import njit

from vereda.classify.kernels.lanes import WIDTH
from vereda.engine import Array
from vereda.engine.compiler import compiled_with

# Counting references to the arrays would cost a small node more than its work.
entry = compiled_with(_nrt=False)
# Only kernels call a step, so it needs no cache, nor the wrappers that take long to compile.
step = njit(
    error_model="numpy",
    _nrt=False,
    forceinline=True,
    no_cpython_wrapper=True,
    no_cfunc_wrapper=True,
)

_DIGITS = 2**13  # a radix pass's counters still fit the processor's first cache
_FEW = 3 * WIDTH  # up to here, comparing all pairs is quicker than radix passes
# A row to be sorted is one number: its rank, then its tag of how often it was drawn and its run.
RANK_SHIFT, COUNT_SHIFT = 40, 16
COUNT_MASK, RUN_MASK = 2**24 - 1, 2**16 - 1


class Rows(NamedTuple):
    """What all the trees learn from, sorted by class."""

    keys: Array  # float32 (feature, row): the values for extra trees, and otherwise their ranks
    levels: Array  # float32 (feature, rank): each rank's value
    labels: Array
    classes: int


class Room(NamedTuple):
    """A thread's working arrays. Those from `rows` on describe the last tree that it grew."""

    columns: Array  # the best band's so far, and the one being tried
    tags: Array
    items: Array  # the node's rows, sorted
    spare_items: Array
    spare_rows: Array
    places: Array
    below: Array  # for `sort_few`, which takes as many rows as this holds
    totals: Array  # (run,): the weight of each class in the node
    left: Array
    sums: Array  # (4, cut): its last row, and the left side's weight, squares and products
    scores: Array
    deck: Array  # the bands: those with no spread in the node, the untried, then the tried
    waiting: Array  # (depth, 3): a second child's end in `rows`, its flat bands and its link
    rows: Array
    feature: Array
    threshold: Array
    links: Array  # the root's, then two for each split
    mixed: Array  # (mixed leaf, 2): its part of `rows`
    gains: Array  # (feature,): the decrease in impurity


def new_room(features: int, rows: int, classes: int) -> Room:
    size = rows + _FEW
    return Room(
        columns=np.zeros((2, size), np.float32),
        tags=np.empty(size, np.int64),
        items=np.empty(size, np.int64),
        spare_items=np.empty(size, np.int64),
        spare_rows=np.empty(size, np.uint32),
        places=np.empty(_DIGITS, np.uint32),
        below=np.empty(_FEW, np.float32),
        totals=np.empty(classes, np.int64),
        left=np.empty(classes, np.int64),
        sums=np.empty((4, size), np.int64),
        scores=np.empty(size, np.int64),
        deck=np.empty(features, np.uint32),
        waiting=np.empty((size, 3), np.int64),
        rows=np.empty(size, np.uint32),
        feature=np.empty(size, np.int32),
        threshold=np.empty(size, np.float32),
        links=np.empty(2 * size, np.int32),
        mixed=np.empty((size, 2), np.int64),
        gains=np.empty(features),
    )
