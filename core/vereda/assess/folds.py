"""Split samples so that no polygon, and no block of ground, lies on both sides."""

from typing import Literal

import numpy as np
import shapely

from vereda.engine import Array, Grid, Samples
from vereda.engine.footprints import Footprints
from vereda.engine.sampling import Pixels

Split = Literal["polygon", "block"]


def grouped_folds(groups: Array, codes: Array, folds: int, seed: int = 0) -> Array:
    """Each row's fold. Groups stay whole, and each class is spread as evenly as they allow."""
    _, first, group, sizes = np.unique(
        groups, return_index=True, return_inverse=True, return_counts=True
    )
    luck = np.random.default_rng(seed).random(len(sizes))
    fold_of = np.empty(len(sizes), np.int64)
    totals = [0] * folds
    for code in np.unique(codes):
        members = np.flatnonzero(codes[first] == code)
        loads = [0] * folds
        for member in members[np.lexsort((luck[members], -sizes[members]))].tolist():
            lightest = fold_of[member] = min(zip(loads, totals, range(folds), strict=True))[2]
            loads[lightest] += int(sizes[member])
            totals[lightest] += int(sizes[member])
    return np.asarray(fold_of[group])


def spatial_blocks(groups: Array, positions: Array, block_px: float | None = None) -> Array:
    """Each row's square block, by its group's centroid. `positions` is (row, 2), in pixels.

    The default side is a fifth of the shorter side of the samples' extent.
    """
    group = np.unique(groups, return_inverse=True)[1]
    sums = np.column_stack([np.bincount(group, axis) for axis in positions.T])
    centroids = sums / np.bincount(group)[:, None] - positions.min(axis=0)
    side = block_px or (np.ptp(positions, axis=0).min() + 1) / 5
    return np.asarray(np.unique(centroids // side, axis=0, return_inverse=True)[1][group])


def block_folds(blocks: Array, codes: Array, folds: int, seed: int = 0) -> Array:
    """Each row's fold. Blocks hold several classes: each goes where its own are scarcest."""
    block, label = (np.unique(part, return_inverse=True)[1] for part in (blocks, codes))
    shares = np.zeros((block.max() + 1, label.max() + 1))
    np.add.at(shares, (block, label), 1)
    shares /= shares.sum(axis=0)
    luck = np.random.default_rng(seed).random(len(shares))
    loads, fold_of = np.zeros((folds, shares.shape[1])), np.empty(len(shares), np.int64)
    for member in np.lexsort((luck, -shares.max(axis=1))):
        fold_of[member] = np.lexsort((loads.sum(axis=1), loads @ shares[member]))[0]
        loads[fold_of[member]] += shares[member]
    return np.asarray(fold_of[block])


def positions_of(pixels: Pixels, grid: Grid) -> Array:
    """(pixel, 2): each pixel's row and column."""
    return np.column_stack(np.divmod(pixels.places, grid.width))


def pixel_folds(
    pixels: Pixels,
    grid: Grid,
    folds: int,
    by: Split = "polygon",
    block_px: float | None = None,
    seed: int = 0,
) -> Array:
    """Each pixel's fold."""
    if by == "polygon":
        return grouped_folds(pixels.groups, pixels.codes, folds, seed)
    blocks = spatial_blocks(pixels.groups, positions_of(pixels, grid), block_px)
    return block_folds(blocks, pixels.codes, folds, seed)


def clear_of(positions: Array, held: Array, buffer_px: int) -> Array:
    """The rows that may train: not held out, and at least `buffer_px` from every row that is.

    Distance is the larger of the row and column differences, so with a buffer as wide as a
    window, no training pixel's window overlaps a held-out pixel's.
    """
    clear = np.array(~held)
    if buffer_px > 1 and held.any():
        from scipy.spatial import KDTree

        gaps, _ = KDTree(positions[held]).query(
            positions[clear], p=np.inf, distance_upper_bound=buffer_px
        )
        clear[clear] = gaps >= buffer_px
    return clear


class Buffer:
    """Says which pixels may train while some are held out.

    Where samples lie so close that the full width would take half of a class, it is narrowed.
    """

    def __init__(self, pixels: Pixels, grid: Grid, width_px: int) -> None:
        self._positions, self._codes = positions_of(pixels, grid), pixels.codes
        self.width_px = self.narrowest_px = width_px

    def __call__(self, held: Array) -> Array:
        width, present = self.width_px, np.bincount(self._codes, ~held)
        clear = clear_of(self._positions, held, width)
        while (2 * np.bincount(self._codes, clear) < present).any():
            width //= 2
            clear = clear_of(self._positions, held, width)
        self.narrowest_px = min(self.narrowest_px, width)
        return clear

    def notes(self) -> list[str]:
        if self.narrowest_px == self.width_px:
            return []
        return [
            f"The samples lie too close for a buffer of {self.width_px} pixels, so some folds "
            f"used as little as {self.narrowest_px}. That flatters features with wider windows."
        ]


def sample_folds(
    samples: Samples,
    grid: Grid,
    folds: int,
    by: Split = "polygon",
    block_px: float | None = None,
    seed: int = 0,
) -> Array:
    """Each whole sample's fold, from its geometry alone. The samples' order changes nothing."""
    ranks = Footprints.of(samples, grid).ranks
    if by == "polygon":
        return grouped_folds(ranks, samples.codes, folds, seed)
    centroids = shapely.get_coordinates(shapely.centroid(samples.in_pixels(grid)))
    centroids = centroids.clip(0, (grid.width, grid.height))
    return block_folds(spatial_blocks(ranks, centroids, block_px), samples.codes, folds, seed)
