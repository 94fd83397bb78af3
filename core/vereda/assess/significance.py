"""Whether two classifications of the same samples really differ."""

import math
from collections.abc import Sequence

import numpy as np

from vereda.assess.tally import RESAMPLES
from vereda.engine import Array

_EXACT_BELOW = 25


def mcnemar(leads: Array) -> float:
    """The two-sided p-value, from how many more pixels the first map has right in each sample.

    For points this is McNemar's (1947) test. A polygon counts as one piece of evidence, of the
    size of its lead (Eliasziw and Donner 1991; Obuchowski 1998). Where fewer than 25 samples
    differ, the p-value is exact: every way of reversing their leads is counted.
    """
    sizes, total = np.abs(leads[leads != 0]).astype(np.int64), abs(int(leads.sum()))
    if len(sizes) >= _EXACT_BELOW:
        return math.erfc(total / math.sqrt(2 * int(sizes @ sizes)))
    chances = np.ones(1)
    for size in sizes:
        chances = (np.pad(chances, (0, size)) + np.pad(chances, (size, 0))) / 2
    outcomes = 2 * np.arange(len(chances)) - sizes.sum()
    return min(1.0, float(chances[np.abs(outcomes) >= total].sum()))


def kappa_z(first: tuple[float, float], second: tuple[float, float]) -> float:
    """Z between two (kappa, variance) from independent samples. Above 1.96 they differ at 5%."""
    return abs(first[0] - second[0]) / math.sqrt(first[1] + second[1])


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values adjusted so that they hold for all the tests together (Holm 1979)."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    raised = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.maximum.accumulate(raised).clip(max=1)
    return [float(value) for value in adjusted]


def paired_resamples(hits: Array, sizes: Array, seed: int = 0) -> Array:
    """(resample, map): accuracy, from (map, sample) hits, with the same draws for every map."""
    kinds, counts = np.unique(np.vstack([sizes, hits]).T, axis=0, return_counts=True)
    random = np.random.default_rng(seed)
    draws = [
        random.multinomial(len(sizes), counts / len(sizes), 100) @ kinds.astype(np.float64)
        for _ in range(RESAMPLES // 100)
    ]
    totals = np.concatenate(draws)
    return np.asarray(totals[:, 1:] / totals[:, :1])
