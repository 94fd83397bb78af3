"""Statistics of an error matrix. Rows are the map and columns the reference."""

from typing import NamedTuple

import numpy as np

from vereda.engine import Array


class Agreement(NamedTuple):
    """Shares from 0 to 1. NaN is undefined: an empty row or column."""

    overall: Array
    users: Array
    producers: Array
    kappa: Array


def agreement(correct: Array, mapped: Array, reference: Array) -> Agreement:
    """From a matrix's diagonal, row totals and column totals, with classes on the last axis."""
    total = mapped.sum(axis=-1).astype(np.float64)
    with np.errstate(invalid="ignore", divide="ignore"):
        overall = correct.sum(axis=-1) / total
        chance = (mapped.astype(np.float64) * reference).sum(axis=-1) / total**2
        kappa = (overall - chance) / (1 - chance)
        return Agreement(overall, correct / mapped, correct / reference, kappa)


def matrix_agreement(matrix: Array) -> Agreement:
    return agreement(np.diagonal(matrix), matrix.sum(axis=1), matrix.sum(axis=0))


def kappa_variance(matrix: Array) -> float:
    """By the delta method, for a simple random sample (Bishop, Fienberg and Holland 1975)."""
    shares = matrix / matrix.sum()
    rows, columns = shares.sum(axis=1), shares.sum(axis=0)
    t1, t2 = np.trace(shares), rows @ columns
    t3 = np.diagonal(shares) @ (rows + columns)
    # Cell (i, j) is weighted by row j and column i. Congalton and Green's figures swap the two.
    t4 = (shares * (rows[None, :] + columns[:, None]) ** 2).sum()
    with np.errstate(invalid="ignore", divide="ignore"):
        variance = (
            t1 * (1 - t1) / (1 - t2) ** 2
            + 2 * (1 - t1) * (2 * t1 * t2 - t3) / (1 - t2) ** 3
            + (1 - t1) ** 2 * (t4 - 4 * t2**2) / (1 - t2) ** 4
        )
    return float(variance / matrix.sum())


def conditional_kappa(matrix: Array) -> tuple[Array, Array]:
    """The kappa of each map class, and its variance. Transpose for the producer's version."""
    n, correct = float(matrix.sum()), np.diagonal(matrix).astype(np.float64)
    r, c = matrix.sum(axis=1).astype(np.float64), matrix.sum(axis=0)
    spread = (r - correct) * (r * c - n * correct) + n * correct * (n - r - c + correct)
    with np.errstate(invalid="ignore", divide="ignore"):
        scale = r * (n - c)
        return (n * correct - r * c) / scale, n * (r - correct) / scale**3 * spread


def disagreement(matrix: Array) -> tuple[float, float]:
    """Quantity and allocation disagreement, which sum to the error (Pontius and Millones 2011)."""
    rows, columns, total = matrix.sum(axis=1), matrix.sum(axis=0), matrix.sum()
    quantity = np.abs(rows - columns).sum() / 2
    allocation = (np.minimum(rows, columns) - np.diagonal(matrix)).sum()
    return float(quantity / total), float(allocation / total)
