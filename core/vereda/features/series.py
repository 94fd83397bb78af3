"""What the time-series operations share: an image's dated bands, sorted into series."""

import datetime
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from pydantic import BeforeValidator, Field

from vereda.classify.matching import without_quality_bands
from vereda.engine import Array, Band, Block, Operation, Raster, RasterInfo, local
from vereda.engine.kernel import kernel
from vereda.errors import UnsuitableInput, listing
from vereda.features.indices import normalised_difference
from vereda.features.parameters import role_title
from vereda.formats.date_lists import read_dates

MAX_DATES = 2000
UNNAMED = "Value"
_DATE_OR_COUNTER = re.compile(r"\d{4}([-_.]?)\d\d\1\d\d(T[\d:.]+Z?)?|\(\d+\)$")


def _as_typed(given: object) -> object:
    entries = given if isinstance(given, list | tuple) else [given]
    return read_dates("\n".join(map(str, entries)))


Dates = Annotated[tuple[datetime.date, ...], BeforeValidator(_as_typed)]
"""Also takes one text, and other spellings than 2021-07-31."""


@dataclass(frozen=True)
class Series:
    """One quantity through time."""

    band: Band
    """What is measured, with no date."""
    raster: Raster
    """A dated band for each observation, earliest first."""

    @property
    def dates(self) -> list[datetime.date]:
        return [band.date for band in self.raster.bands if band.date]

    @property
    def days(self) -> Array:
        return np.array([date.toordinal() for date in self.dates])


class OverPeriod(Operation):
    """An operation on the dates of a stack that fall in a period."""

    start: datetime.date | None = Field(default=None, description="Leave out earlier dates.")
    end: datetime.date | None = Field(default=None, description="Leave out later dates.")

    def series(self, image: Raster) -> list[Series]:
        return all_series(image, self.start, self.end)


Quantity = Annotated[
    str | None,
    Field(
        max_length=300,
        description="The band to follow, by role or name. By default the only one, or else NDVI.",
    ),
]


def all_series(
    image: Raster, start: datetime.date | None = None, end: datetime.date | None = None
) -> list[Series]:
    """A series for each quantity that has dates. Bands without one, such as a DEM, are left out."""
    image = without_quality_bands(image)
    dated = sorted((b.date, n) for n, b in enumerate(image.bands, 1) if b.date)
    if not dated:
        raise UnsuitableInput(
            "The image's bands have no dates. Make a dated stack (time_series) first, from several "
            "scenes or from one file and its list of dates."
        )
    numbers = [n for date, n in dated if (start or date) <= date <= (end or date)]
    if not numbers:
        raise UnsuitableInput(
            f"No date falls in that period. The series runs from {dated[0][0]} to {dated[-1][0]}."
        )
    members: dict[str, list[int]] = {}
    kinds = quantities(image.bands)
    for number in numbers:
        members.setdefault(kinds[number - 1].name, []).append(number)
    return [Series(kinds[group[0] - 1], image.select(group)) for group in members.values()]


def quantities(bands: Sequence[Band]) -> list[Band]:
    """What each band measures, whatever its date. Bands that measure one thing share a name.

    Sensors number their bands differently, so where there is a role it decides.
    """
    names = [_DATE_OR_COUNTER.sub("", band.name.strip()).strip(" _-.") for band in bands]
    dates = [band.date for band in bands if band.date]
    one_a_day = len(set(dates)) > 1 and len(dates) < 1.5 * len(set(dates))
    if one_a_day and len({name for name, b in zip(names, bands, strict=True) if b.date}) > 1:
        names = [""] * len(bands)  # such as "Band 1" and "Band 2"
    titles = (role_title(b.role) if b.role else name for name, b in zip(names, bands, strict=True))
    return [
        band.model_copy(update={"name": title or UNNAMED, "date": None})
        for title, band in zip(titles, bands, strict=True)
    ]


def one_series(found: Sequence[Series], quantity: str | None) -> Series:
    """The series with this role or name. NDVI is computed if red and near infrared are there."""
    if quantity is None and len(found) == 1:
        return found[0]
    wanted = (quantity or "ndvi").strip().casefold()
    for series in found:
        if wanted in (series.band.role, series.band.name.casefold()):
            return series
    by_role = {series.band.role: series for series in found}
    if wanted != "ndvi" or "red" not in by_role or "nir" not in by_role:
        names = listing(series.band.name for series in found)
        raise UnsuitableInput(f"The series has no '{quantity or 'NDVI'}'. Choose one of {names}.")
    infrared, red = by_role["nir"], by_role["red"]
    if infrared.dates != red.dates:
        raise UnsuitableInput("Red and near infrared are not on the same dates. Choose a band.")

    def apply(first: Block, second: Block) -> Array:
        return normalised_difference(first.floats(), second.floats())

    ndvi = Band(name="NDVI", role="ndvi")
    info = red.raster.info.image(dated_bands([ndvi] * len(red.dates), red.dates))
    return Series(ndvi, local(apply, infrared.raster, red.raster, info=info, gaps="own"))


def own_dates(image: Raster) -> list[datetime.date | None]:
    return [band.date or image.info.acquisition.date for band in image.bands]


def dated_bands(kinds: Sequence[Band], dates: Sequence[datetime.date]) -> tuple[Band, ...]:
    """Bands named for what they measure and when. A second one on the same day gets a number."""
    seen, bands = Counter[str](), []
    for kind, date in zip(kinds, dates, strict=True):
        name = f"{kind.name[:280]} {date}"
        seen[name] += 1
        counter = f" ({seen[name]})" if seen[name] > 1 else ""
        bands.append(kind.model_copy(update={"name": name + counter, "date": date}))
    return tuple(bands)


def timeless(info: RasterInfo, bands: Sequence[Band | str]) -> RasterInfo:
    """Describe bands that sum up many dates, and so have no day or sun of their own."""
    acquisition = type(info.acquisition)(sensor=info.acquisition.sensor)
    return replace(info.image(bands), acquisition=acquisition)


@kernel
def fill_in_time(values: Array, days: Array) -> None:
    """Fill the NaN of (date, pixel) in place: on a line between clear dates, level at the ends."""
    count = len(days)
    for pixel in range(values.shape[1]):
        before = -1
        for after in range(count + 1):
            if after < count and np.isnan(values[after, pixel]):
                continue
            first = before if before >= 0 else min(after, count - 1)
            last = after if after < count else first
            for gap in range(before + 1, after):
                share = (days[gap] - days[first]) / max(1, days[last] - days[first])
                change = values[last, pixel] - values[first, pixel]
                values[gap, pixel] = values[first, pixel] + share * change
            before = after
