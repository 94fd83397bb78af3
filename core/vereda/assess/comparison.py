"""The table of a comparison: each entry's accuracy, and paired tests between the entries."""

from collections.abc import Mapping
from itertools import combinations
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from vereda.assess.accuracy import Accuracy
from vereda.assess.significance import holm, mcnemar, paired_resamples
from vereda.engine import Array, Table
from vereda.engine.values import Cell


class Entry(BaseModel):
    """One classifier, or a vote among several, on one feature set. Or a finished map."""

    feature_set: int = Field(description="A position among the compared images or maps.")
    methods: list[int] = Field(
        description="Positions among the methods. Several make a vote; a map has none."
    )
    features: str
    method: str
    accuracy: Accuracy | None = None
    seconds: float | None = Field(default=None, description="To train and predict, in all folds.")
    refusal: str | None = Field(default=None, description="Why there is no accuracy.")

    @property
    def name(self) -> str:
        return f"{self.method} on {self.features}"


class PairedTest(BaseModel):
    first: int = Field(description="A position among the entries.")
    second: int
    difference: float = Field(description="The first's overall accuracy less the second's.")
    interval: tuple[float, float] = Field(description="95%, resampling whole samples.")
    p_value: float = Field(description="McNemar's test, in which a polygon counts once.")
    adjusted_p_value: float = Field(description="With Holm's correction for all the pairs.")


class Comparison(Table):
    type: Literal["comparison"] = "comparison"
    entries: list[Entry]
    tests: list[PairedTest]

    def rows(self) -> list[list[Cell]]:
        rated = [entry.accuracy for entry in self.entries if entry.accuracy]
        heading: list[Cell] = ["Features", "Method", "Overall accuracy", "95% from", "to"]
        heading += ["Kappa", "95% from", "to", "Seconds"]
        heading += [f"{n} {side}" for n in rated[0].classes for side in ("producer's", "user's")]
        rows = [heading]
        for entry in self.entries:
            row: list[Cell] = [entry.features, entry.method]
            if found := entry.accuracy:
                row += [found.overall_accuracy, *(found.overall_interval or (None, None))]
                row += [found.kappa, *(found.kappa_interval or (None, None)), entry.seconds]
                pairs = zip(found.producers_accuracy, found.users_accuracy, strict=True)
                row += [share for pair in pairs for share in pair]
            rows.append(row if found else [*row, entry.refusal])
        rows += [[], ["First", "Second", "Difference", "95% from", "to", "p", "p after Holm"]]
        for test in self.tests:
            names = self.entries[test.first].name, self.entries[test.second].name
            rows.append(
                [*names, test.difference, *test.interval, test.p_value, test.adjusted_p_value]
            )
        weakest = max(rated, key=lambda accuracy: accuracy.basis == "training")
        return [*rows, [], ["Basis", weakest.explanation]]


def paired_tests(correct: Mapping[int, Array], groups: Array, seed: int = 0) -> list[PairedTest]:
    """Test every pair of entries, given which of the same pixels each has right."""
    sample = np.unique(groups, return_inverse=True)[1]
    hits = np.stack([np.bincount(sample, right) for right in correct.values()]).astype(np.int64)
    draws, numbers = paired_resamples(hits, np.bincount(sample), seed), list(correct)
    pairs = list(combinations(range(len(hits)), 2))
    p_values = [mcnemar(hits[a] - hits[b]) for a, b in pairs]
    return [
        PairedTest(
            first=numbers[a],
            second=numbers[b],
            difference=(hits[a] - hits[b]).sum() / len(sample),
            interval=tuple(np.percentile(draws[:, a] - draws[:, b], [2.5, 97.5])),
            p_value=p_value,
            adjusted_p_value=adjusted,
        )
        for (a, b), p_value, adjusted in zip(pairs, p_values, holm(p_values), strict=True)
    ]
