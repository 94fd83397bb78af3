"""How many reference points to draw, and from which strata (Olofsson et al. 2014)."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from vereda.assess.areas import Areas
from vereda.engine import Array
from vereda.engine.bands import Frozen
from vereda.engine.legend import MAX_CLASSES, name_key
from vereda.engine.reference import MAX_POINTS, Allocation, Method, Stratum
from vereda.errors import LimitExceeded, UnsuitableInput, listing

Share = Annotated[float, Field(gt=0, lt=1)]
_FEWEST = 2  # one point has no variance


class DesignOptions(Frozen):
    method: Method = "stratified"
    size: int | None = Field(
        default=None, ge=2, le=MAX_POINTS, description="Default: calculated from the target."
    )
    target_standard_error: float = Field(
        default=0.01, ge=1e-4, le=0.5, description="Of overall accuracy."
    )
    expected_accuracy: Share = Field(default=0.8, description="The user's accuracy of a class.")
    expected_by_class: dict[str, Share] = Field(
        default={}, max_length=MAX_CLASSES, description="For classes that differ, by name."
    )
    allocation: Allocation = Field(
        default="floor", description="Floor gives each stratum a minimum, and the rest by area."
    )
    floor: int = Field(default=50, ge=_FEWEST, le=MAX_POINTS)
    seed: int | None = Field(default=None, ge=0, lt=2**31, description="Default: a random one.")


def sample_size(shares: Array, accuracies: Array, standard_error: float) -> float:
    """Unrounded, from each stratum's share of the area and its expected user's accuracy."""
    return float((shares @ np.sqrt(accuracies * (1 - accuracies)) / standard_error) ** 2)


def allocate(size: int, weights: Array, floor: int, pixels: Array) -> Array:
    """Share `size` by `weights`, with no stratum below `floor` or above its `pixels`."""
    least = np.minimum(floor, pixels)
    low, high = 0.0, float((pixels / weights).max())
    for _ in range(100):  # the rate per unit of weight at which the bounded shares make `size`
        rate = (low + high) / 2
        enough = np.clip(rate * weights, least, pixels).sum() >= size
        low, high = (low, rate) if enough else (rate, high)
    exact = np.round(np.clip(high * weights, least, pixels), 6)
    counts = np.floor(exact).astype(np.int64)
    by_remainder = np.argsort(counts - exact, kind="stable")
    counts[by_remainder[: max(0, size - counts.sum())]] += 1
    return np.asarray(counts)


def plan_strata(areas: Areas, options: DesignOptions) -> list[Stratum]:
    """The map's classes with their points: exact if stratified, and otherwise as expected."""
    classes = [one for one in areas.classes if one.pixels]
    if not classes:
        raise UnsuitableInput("Every pixel of the map is nodata. Choose another map.")
    shares = np.array([one.share for one in classes])
    pixels = np.array([one.pixels for one in classes])
    expected = {name_key(name): value for name, value in options.expected_by_class.items()}
    if strangers := expected.keys() - {name_key(one.name) for one in areas.classes}:
        names = listing((one.name for one in classes), 20)
        raise UnsuitableInput(f"The map has no class {listing(sorted(strangers))}. It has {names}.")
    accuracies = [expected.get(name_key(one.name), options.expected_accuracy) for one in classes]
    needed = sample_size(shares, np.array(accuracies), options.target_standard_error)

    floor = options.floor if options.allocation == "floor" else _FEWEST
    floor = floor if options.method == "stratified" else 0
    fewest = int(np.minimum(floor, pixels).sum())
    size = options.size or min(max(math.ceil(round(needed, 6)), fewest, _FEWEST), int(pixels.sum()))
    if size > MAX_POINTS:
        raise LimitExceeded(
            f"That takes {size:,} points, and a sample has at most {MAX_POINTS:,}. Allow a larger "
            "standard error, or lower the floor."
        )
    if size > pixels.sum():
        raise UnsuitableInput(f"The map has only {pixels.sum():,} pixels. Ask for fewer points.")
    if size < fewest:
        raise UnsuitableInput(
            f"At least {floor} points in each stratum take {fewest:,}, and {size:,} were "
            f"asked for. Ask for more{', or lower the floor' if floor > _FEWEST else ''}."
        )
    equal = options.method == "stratified" and options.allocation == "equal"
    counts = allocate(size, np.ones(len(classes)) if equal else shares, floor, pixels)
    return [
        Stratum(code=one.code, name=one.name, pixels=one.pixels, area_ha=one.area_ha, points=count)
        for one, count in zip(classes, counts.tolist(), strict=True)
    ]
