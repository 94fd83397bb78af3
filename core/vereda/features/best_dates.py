"""Two rules for the few dates of a series that are worth classifying."""

import datetime

import numpy as np
from pydantic import BaseModel

from vereda.engine import Array
from vereda.features.separability import Signatures, jeffries_matusita

LEAST_CLEAR = 0.8
_YEAR_DAYS = 365.25


class BestDate(BaseModel):
    date: datetime.date
    reason: str


def seasonal_dates(medians: Array, days: Array, usable: Array) -> list[tuple[int, str]]:
    """The dates of a curve's peak, its trough and its mean on either limb (Silva et al. 2014).

    Each moves to the nearest usable date not yet taken. The year is a circle.
    """
    known = np.flatnonzero(np.isfinite(medians))
    peak, trough = known[medians[known].argmax()], known[medians[known].argmin()]
    since_peak = (days - days[peak]) % _YEAR_DAYS
    limbs = {
        "falling through its mean": (since_peak > 0) & (since_peak < since_peak[trough]),
        "rising through its mean": since_peak > since_peak[trough],
    }
    targets = {"at its maximum": peak, "at its minimum": trough}
    for moment, on_limb in limbs.items():
        if (limb := known[on_limb[known]]).size:
            targets[moment] = limb[np.abs(medians[limb] - medians[known].mean()).argmin()]
    chosen, free = [], usable.copy()
    for moment, target in targets.items():
        apart = np.abs(days - days[target])
        if np.ptp(days) < _YEAR_DAYS:
            apart = np.minimum(apart, _YEAR_DAYS - apart)
        if free.any():
            nearest = int(np.where(free, apart, np.inf).argmin())
            chosen.append(
                (nearest, moment if nearest == target else f"{moment} (nearest clear date)")
            )
            free &= days != days[nearest]
    return chosen


def separating_dates(signatures: Signatures, days: Array, count: int) -> list[tuple[int, float]]:
    """Add the date that most raises the smallest Jeffries-Matusita distance, which comes with it.

    The mean distance breaks ties.
    """
    chosen: list[tuple[int, float]] = []
    while len(chosen) < count:
        taken = [position for position, _ in chosen]
        free = np.flatnonzero(~np.isin(days, days[taken]))
        if not free.size:
            break
        subsets = np.array([[*taken, position] for position in free])
        pairs = range(signatures.pairs.shape[1])
        distances = np.array([jeffries_matusita(*signatures.pair(n, subsets)) for n in pairs])
        weakest = distances.min(axis=0)
        best = np.lexsort((-distances.mean(axis=0), -weakest.round(9)))[0]
        chosen.append((int(free[best]), float(weakest[best])))
    return chosen
