"""Pixel counts by sample, from which come the error matrix and its intervals."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from vereda.assess.matrix import Agreement, agreement
from vereda.engine import Array

RESAMPLES = 2000


@dataclass(frozen=True, eq=False)
class Tally:
    """One entry for each sample and each class that the map shows in it, in order of sample."""

    groups: Array
    mapped: Array
    reference: Array
    counts: Array

    @classmethod
    def of(cls, parts: Iterable[tuple[Array, Array, Array]]) -> "Tally":
        """Count pixels given in parts, each as (sample's group, map code, reference code)."""
        keys, counts = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
        for groups, mapped, reference in parts:
            found = np.unique_counts(groups << 32 | mapped << 16 | reference)
            keys.append(found.values)
            counts.append(found.counts)
        key, entry = np.unique(np.concatenate(keys), return_inverse=True)
        total = np.bincount(entry, np.concatenate(counts)).astype(np.int64)
        return cls(key >> 32, key >> 16 & 0xFFFF, key & 0xFFFF, total)

    @property
    def sample_count(self) -> int:
        return len(np.unique(self.groups))

    def matrix(self, codes: list[int]) -> Array:
        matrix = np.zeros((len(codes), len(codes)), np.int64)
        cells = np.searchsorted(codes, self.mapped), np.searchsorted(codes, self.reference)
        np.add.at(matrix, cells, self.counts)
        return matrix

    def resampled(self, codes: list[int], seed: int) -> Agreement:
        """Bootstrap statistics, resampling whole samples: their pixels are not independent."""
        group = np.unique(self.groups, return_inverse=True)[1]
        rows, columns = np.searchsorted(codes, self.mapped), np.searchsorted(codes, self.reference)
        margins = np.zeros((group.max() + 1, 3, len(codes)))
        np.add.at(margins[:, 0], (group, rows), self.counts * (rows == columns))
        np.add.at(margins[:, 1], (group, rows), self.counts)
        np.add.at(margins[:, 2], (group, columns), self.counts)
        # Points fall into a few kinds, so drawing kinds costs the same for any number of them.
        kinds, sizes = np.unique(margins.reshape(len(margins), -1), axis=0, return_counts=True)
        random = np.random.default_rng(seed)
        draws = [
            random.multinomial(len(margins), sizes / len(margins), 100) @ kinds
            for _ in range(RESAMPLES // 100)
        ]
        return agreement(*np.concatenate(draws).reshape(RESAMPLES, 3, -1).transpose(1, 0, 2))
