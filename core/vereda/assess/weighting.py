"""Turn a design into weights, and account for every point that cannot be used."""

from dataclasses import dataclass

import numpy as np
from pydantic import BaseModel, Field

from vereda.assess.estimator import Estimator
from vereda.engine import Array, Window
from vereda.engine.ground import Ground
from vereda.engine.reference import UNLABELLED, UNSETTLED, UNSURE, ReferenceSample
from vereda.errors import UnsuitableInput, counted, listing

_SAFE_TO_MISS = 0.1


class PointAccount(BaseModel):
    """Each drawn point is in exactly one of the other counts."""

    drawn: int
    used: int
    on_nodata: int = Field(description="In a gap of the map, or off it.")
    in_training: int = Field(description="On a pixel that trained the map.")
    unlabelled: int
    unsure: int
    unsettled: int = Field(description="Given two different classes.")


@dataclass(frozen=True, eq=False)
class Weighting:
    points: Array
    """The positions in the sample of the estimator's points."""
    inside: Array
    """Which of them judge the map. The others stand for the ground that it does not cover."""
    estimator: Estimator
    corrected: bool
    """Whether variances have the finite population correction."""
    account: PointAccount
    notes: list[str]


def weigh(
    sample: ReferenceSample, on_map: Array, trained: Array, strata_are_classes: bool
) -> Weighting:
    """A point without a usable label hands its area to the others of its stratum on the map.

    Simple random and systematic samples are stratified after the fact, by the map that they were
    drawn from. As in the papers, the correction applies only if strata are not the map's classes.
    """
    design, labels = sample.design, np.array(sample.labels)
    eligible = on_map & ~trained
    usable = eligible & (labels >= 0)
    account = PointAccount(
        drawn=len(sample),
        used=int(usable.sum()),
        on_nodata=int((~on_map).sum()),
        in_training=int((on_map & trained).sum()),
        unlabelled=int((eligible & (labels == UNLABELLED)).sum()),
        unsure=int((eligible & (labels == UNSURE)).sum()),
        unsettled=int((eligible & (labels == UNSETTLED)).sum()),
    )
    notes = _left_out(account)
    if not account.used:
        remedy = "Label some first." if eligible.any() else "Draw a sample from this map."
        raise UnsuitableInput(" ".join(["No point can judge the map.", remedy, *notes]))

    position = {stratum.code: index for index, stratum in enumerate(design.strata)}
    own = np.array([position[code] for code in sample.strata])
    names = np.array([stratum.name for stratum in design.strata])
    groups = np.arange(len(names))
    if design.method != "stratified":
        groups = _pooled(np.bincount(own[usable], minlength=len(names)))
        if (pooled := np.bincount(groups)[groups] > 1).any():
            notes.append(f"Weighted as one class, for want of points: {listing(names[pooled])}.")
    strata, count = groups[own], groups.max() + 1

    def tally(chosen: Array, weights: Array | None = None) -> Array:
        return np.bincount(strata, chosen if weights is None else chosen * weights, count)

    if (empty := (tally(usable) == 0) & (tally(eligible) > 0)).any():
        raise UnsuitableInput(
            f"No point of the stratum {listing(names[empty[groups]])} has a class yet, so its "
            "area cannot be shared out. Label more points."
        )
    if (lost := (tally(eligible) == 0) & (tally(on_map) > 0)).any():
        notes.append(
            f"Every point of {listing(names[lost[groups]])} trained the map, so the estimates "
            "leave that stratum's area out."
        )
    outside = ~on_map | lost[strata]
    sizes = _pixel_areas(sample)
    with np.errstate(invalid="ignore", divide="ignore"):
        raised = tally(on_map, sizes) / tally(usable, sizes)
    sizes = np.where(usable, sizes * raised[strata], sizes)
    points, counts = np.flatnonzero(usable | outside), tally(usable | outside)
    pixels = np.bincount(groups, [stratum.pixels for stratum in design.strata])
    areas = np.bincount(groups, [stratum.area_ha for stratum in design.strata])
    shares = np.where(strata_are_classes & (pixels > 1), 0, counts / pixels)
    if (single := (counts == 1) & (pixels > 1)).any():
        notes.append(
            f"There are no intervals, because the stratum {listing(names[single[groups]])} has "
            "only one usable point. Label more points."
        )
    estimator = Estimator.of(strata[points], areas, shares, sizes[points])
    return Weighting(points, usable[points], estimator, not strata_are_classes, account, notes)


def _pooled(counts: Array) -> Array:
    """A group for each class, with the smallest together until they have two points."""
    order = np.argsort(counts, kind="stable")
    scarce = int((counts < 2).sum())
    if scarce and counts[order[:scarce]].sum() < 2:
        scarce += 1
    groups = np.arange(len(counts))
    groups[order[:scarce]] = order[0]
    return np.asarray(np.unique(groups, return_inverse=True)[1])


def _pixel_areas(sample: ReferenceSample) -> Array:
    ground = Ground(sample.design.grid)
    if ground.uniform_area_m2 is not None:
        return np.full(len(sample), ground.uniform_area_m2)
    pixels = zip(sample.rows, sample.columns, strict=True)
    return np.array([ground.pixel_areas_m2(Window(*pixel, 1, 1)).item() for pixel in pixels])


def _left_out(account: PointAccount) -> list[str]:
    reasons = {
        "on nodata or off the map": account.on_nodata,
        "on pixels that trained the map": account.in_training,
        "not labelled yet": account.unlabelled,
        "marked unsure": account.unsure,
        "with labels that disagree": account.unsettled,
    }
    notes = [f"Left out, {why}: {counted(n, 'point')}." for why, n in reasons.items() if n]
    missing = account.drawn - account.used - account.on_nodata
    if account.used and missing > _SAFE_TO_MISS * account.drawn:
        notes.append(
            f"{missing / account.drawn:.0%} of the points are taken to be like the rest of their "
            "stratum. If they are the hard ones, the accuracy is overstated."
        )
    return notes
