"""The stratified ratio estimator (Stehman 2014), of which Olofsson et al. 2014 is a case."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vereda.assess.tally import RESAMPLES
from vereda.engine import Array

Z_95 = 1.96


class Figure(NamedTuple):
    """NaN is undefined."""

    value: float
    standard_error: float

    def interval(self, lowest: float = 0, highest: float = 1) -> tuple[float, float] | None:
        """95%. None where the points do not vary: an interval of no width would claim certainty."""
        if not self.standard_error > 1e-12 * highest:
            return None
        reach = Z_95 * self.standard_error
        return max(lowest, self.value - reach), min(highest, self.value + reach)


@dataclass(frozen=True, eq=False)
class Estimator:
    strata: Array
    """Each point's stratum, counted from 0. None is empty."""
    weights: Array
    """The area that each point stands for."""
    sampled_shares: Array
    """n / N of each stratum for the finite population correction, or 0 to go without."""

    @classmethod
    def of(
        cls, strata: Array, areas: Array, sampled_shares: Array, sizes: Array | None = None
    ) -> "Estimator":
        """Share each stratum's area among its points, by their `sizes` where pixels differ."""
        sizes = np.ones(len(strata)) if sizes is None else sizes
        return cls(strata, sizes * (areas / np.bincount(strata, sizes))[strata], sampled_shares)

    def ratio(self, y: Array, x: Array | float = 1.0) -> Figure:
        """The population's total of `y` over its total of `x`."""
        total = float((self.weights * x).sum())
        if not total:
            return Figure(np.nan, np.nan)
        value = float(self.weights @ y) / total
        return Figure(value, self.standard_error((y - value * x) / total))

    def standard_error(self, z: Array) -> float:
        """Of the population's total of `z`. NaN if a stratum has one point and more pixels."""
        counts = np.bincount(self.strata)
        means = np.bincount(self.strata, self.weights * z) / np.bincount(self.strata, self.weights)
        squares = np.bincount(self.strata, (self.weights * (z - means[self.strata])) ** 2)
        factors = (1 - self.sampled_shares) * counts / np.where(counts > 1, counts - 1, np.nan)
        return float(np.sqrt((factors * squares)[self.sampled_shares < 1].sum()))

    def resampled_totals(self, values: Array, seed: int) -> Array:
        """(resample, variable): bootstrap totals of (point, variable), drawn within strata.

        Drawing n - 1 of a stratum's n points keeps the variance unbiased (Rao and Wu 1988).
        """
        random, totals = np.random.default_rng(seed), np.zeros((RESAMPLES, values.shape[1]))
        for stratum in range(len(self.sampled_shares)):
            own = (self.weights[:, None] * values)[self.strata == stratum]
            kinds, counts = np.unique(own, axis=0, return_counts=True)
            draws = max(1, len(own) - 1)
            for part in np.split(totals, RESAMPLES // 100):
                part += random.multinomial(draws, counts / len(own), 100) @ kinds * len(own) / draws
        return totals
