"""First means for clustering, by greedy k-means++ (Arthur and Vassilvitskii 2007)."""

import numpy as np

from vereda.engine import Array
from vereda.engine.kernel import kernel

_CHUNK = 512  # pixels whose working arrays stay in the processor's first cache


def scattered_means(features: Array, count: int, seed: int) -> Array:
    """(mean, band), from float32 (band, pixel). A seed draws the pixels that scikit-learn would.

    Each is the best of a few pixels, drawn by their squared distance from the means so far.
    """
    size, random = features.shape[1], np.random.RandomState(seed)
    ones, nearest = np.ones(size, np.float32), np.full(size, np.inf, np.float32)
    gaps, reached = np.empty((2 + int(np.log(count)), size), np.float32), np.empty_like(ones)
    offered, chosen = np.array([random.choice(size, p=ones / ones.sum())]), []
    for _ in range(count):
        _nearer(features, offered, nearest, gaps)
        totals = gaps[: len(offered)] @ ones
        best = totals.argmin()
        chosen.append(offered[best])
        _accumulate(gaps[best], nearest, reached)
        offered = reached.searchsorted(random.uniform(size=len(gaps)) * totals[best])
        offered = offered.clip(max=size - 1)
    return features[:, chosen].T.astype(float)


@kernel
def _nearer(features: Array, offered: Array, nearest: Array, gaps: Array) -> None:
    """Each pixel's squared distance from its nearest mean, were each offered pixel one too."""
    squares = np.empty(_CHUNK)
    for start in range(0, len(nearest), _CHUNK):
        size, before = min(_CHUNK, len(nearest) - start), nearest[start:]
        for offer in range(len(offered)):
            squares[:] = 0
            for band in range(len(features)):
                values, centre = features[band, start:], np.float64(features[band, offered[offer]])
                for p in range(size):
                    squares[p] += (values[p] - centre) ** 2
            after = gaps[offer, start:]
            for p in range(size):
                after[p] = min(before[p], np.float32(squares[p]))


@kernel
def _accumulate(gaps: Array, copy: Array, reached: Array) -> None:
    total = np.float32(0)
    for p in range(len(gaps)):
        total += gaps[p]
        copy[p], reached[p] = gaps[p], total
