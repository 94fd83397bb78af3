"""Whether errors cluster, and how accuracy varies from place to place. Arrays in, arrays out."""

from collections.abc import Callable

import numpy as np

from vereda.engine import Array

NEIGHBOURS = 8
PERMUTATIONS = 999
FEWEST_EFFECTIVE = 20
_REACH = 3  # in standard deviations: farther than this from every sample, nothing is known
_AT_ONCE = 2048


def morans_i(
    places: Array,
    values: Array,
    classes: Array,
    seed: int = 0,
    progress: Callable[[float], None] = lambda share: None,
) -> tuple[float, float, float] | None:
    """Moran's (1950) I over the eight nearest neighbours, its mean by chance, and a one-sided p.

    `places` is (sample, 2). Values are permuted within `classes`, so that one poor class does not
    pass for a poor place. None where the values do not vary, or the samples are too few.
    """
    from scipy.spatial import KDTree  # slow to load

    if len(values) <= NEIGHBOURS + 1 or np.ptp(values) == 0:
        return None
    order = np.lexsort((*places.T, classes))  # also settles ties between equally near neighbours
    places, centred = places[order], (values - values.mean())[order]
    found = KDTree(places).query(places, NEIGHBOURS + 1)[1]
    itself = found == np.arange(len(found))[:, None]
    near = np.take_along_axis(found, np.argsort(itself, axis=1, kind="stable"), 1)[:, :NEIGHBOURS]
    scale = NEIGHBOURS * (centred @ centred)

    def statistic() -> float:
        return float((centred @ centred[near]).sum() / scale)

    observed, random, by_chance = statistic(), np.random.default_rng(seed), np.empty(PERMUTATIONS)
    by_class = np.split(centred, np.flatnonzero(np.diff(classes[order])) + 1)
    for turn in range(PERMUTATIONS):
        for view in by_class:
            random.shuffle(view)
        by_chance[turn] = statistic()
        progress(turn / PERMUTATIONS)
    as_large = np.count_nonzero(by_chance >= observed - 1e-12)
    return observed, float(by_chance.mean()), (1 + int(as_large)) / (PERMUTATIONS + 1)


def effective_size(weights: Array) -> float:
    """Kish's: how many equal points would tell as much."""
    return float(weights.sum() ** 2 / (weights @ weights)) if len(weights) else 0.0


def usual_bandwidth(places: Array) -> float:
    """A standard deviation that gives most samples' surroundings enough others.

    Among evenly spread points it makes the effective sample size about 80 inland and 20 in corners.
    """
    from scipy.spatial import KDTree  # slow to load

    probes = places[np.lexsort(places.T)][:: max(1, len(places) // 1000)]
    return float(np.median(KDTree(places).query(probes, [min(20, len(places))])[0]))


def local_means(
    places: Array, values: Array, weights: Array, bandwidth: float, xs: Array, ys: Array
) -> Array:
    """The Gaussian-weighted mean of `values` at each (y, x) of a lattice.

    NaN where the effective sample size, (sum w)^2 / sum w^2, is below 20, or no sample is near.
    """
    nearness, total, weighted, squares = np.zeros((4, len(ys), len(xs)))
    weights = weights / weights.mean()
    for start in range(0, len(values), _AT_ONCE):
        part = slice(start, start + _AT_ONCE)
        # A Gaussian is the product of one along each axis, so the sums are matrix products.
        across = np.exp(-0.5 * ((places[part, :1] - xs) / bandwidth) ** 2)
        down = np.exp(-0.5 * ((places[part, 1] - ys[:, None]) / bandwidth) ** 2)
        nearness += down @ across
        down *= weights[part]
        total += down @ across
        weighted += (down * values[part]) @ across
        squares += down**2 @ across**2
    known = (nearness >= np.exp(-0.5 * _REACH**2)) & (total**2 >= FEWEST_EFFECTIVE * squares)
    return np.asarray(weighted / np.where(known, total, np.nan))


def weighted_share(
    correct: Array, weights: Array, groups: Array
) -> tuple[float, tuple[float, float]]:
    """The weighted share, with Wilson's 95% interval at Kish's effective number of groups."""
    share = float(weights @ correct / weights.sum())
    pull = 1.959964**2 / effective_size(np.bincount(groups, weights))
    middle = (share + pull / 2) / (1 + pull)
    half = np.sqrt(max(0, pull * share * (1 - share)) + pull**2 / 4) / (1 + pull)
    return share, (max(0.0, float(middle - half)), min(1.0, float(middle + half)))
