"""Make a dated stack, and pick dates from it."""

import datetime
from collections.abc import Mapping, Sequence
from typing import Annotated

from pydantic import Field

from vereda.classify.matching import without_quality_bands
from vereda.engine import Acquisition, Array, Block, Context, Image, Operation, Raster, local
from vereda.engine.combine import stack
from vereda.errors import UnsuitableInput, counted, listing
from vereda.features.cloud_masks import without_clouds
from vereda.features.series import (
    MAX_DATES,
    UNNAMED,
    Dates,
    Series,
    all_series,
    dated_bands,
    fill_in_time,
    own_dates,
    quantities,
)
from vereda.formats.hints import role_in
from vereda.prepare.mask import ClassRef
from vereda.prepare.stack import stack_on


class DatedStack(Operation):
    """Put many dates on one grid, earliest first, with their clouds hidden.

    Give several scenes, or files that hold a band for each date. Dates come from the scenes or
    their bands' names, unless they are listed. Clouds that a product's quality band marks are
    hidden already. For others, give a mask for each image, or one with a band for each date.
    """

    name = "time_series"
    title = "Dated stack"

    dates: Dates = Field(
        default=(),
        max_length=MAX_DATES,
        description="One for each image, or for each band of every image, in their order.",
    )
    names: tuple[Annotated[str, Field(min_length=1, max_length=100)], ...] = Field(
        default=(),
        max_length=100,
        description="For files with a band for each date: what each holds, such as NDVI or red.",
    )
    classes: tuple[ClassRef, ...] = Field(
        default=(),
        max_length=1000,
        title="Mask classes",
        description="What to hide, by name or value. None means every value but 0.",
    )

    def run(self, context: Context, images: list[Image], masks: list[Image] | None = None) -> Image:
        images = [without_quality_bands(image) for image in images]
        images = _named(_with_dates(images, self.dates), self.names)
        if masks:
            images = without_clouds(images, masks, self.classes)
        bands = [band for image in images for band in image.bands]
        sensors = {image.info.acquisition.sensor for image in images}
        named = stack_on(images, images[0].grid).described(
            bands=dated_bands(quantities(bands), [band.date for band in bands if band.date]),
            acquisition=Acquisition(sensor=sensors.pop() if len(sensors) == 1 else None),
        )
        _require_same_units(named)
        return _by_date(named)


class SelectDates(Operation):
    """Keep some dates of a dated stack, with their cloud gaps filled, ready to classify.

    A classifier leaves out every pixel that has a gap on any date. So gaps are filled on a straight
    line between the pixel's nearest clear dates, before and after, in the whole series.
    """

    name = "select_dates"
    title = "Choose dates"

    dates: Dates = Field(
        default=(), max_length=MAX_DATES, description="The dates to keep. None means all."
    )
    fill_gaps: bool = Field(default=True, description="Turn off to leave clouds as nodata.")

    def run(self, context: Context, image: Image) -> Image:
        found = all_series(image)
        known = sorted({date for series in found for date in series.dates})
        if missing := sorted(set(self.dates) - set(known)):
            near = min(known, key=lambda date: abs(date - missing[0]))
            raise UnsuitableInput(f"The stack lacks {listing(missing)}. Its nearest is {near}.")
        wanted = set(self.dates or known)
        parts = [self._kept(series, wanted) for series in found if wanted & set(series.dates)]
        notes = ("Any gaps were filled from each pixel's nearest clear dates.",) * self.fill_gaps
        return _by_date(stack(parts)).described(notes=notes)

    def _kept(self, series: Series, wanted: set[datetime.date]) -> Raster:
        indexes = [index for index, date in enumerate(series.dates) if date in wanted]
        kept, days = series.raster.select([index + 1 for index in indexes]), series.days

        def apply(block: Block) -> Array:
            values = block.floats()
            fill_in_time(values.reshape(len(days), -1), days)
            return values[indexes]

        info = kept.info.image(kept.bands)
        return local(apply, series.raster, info=info, gaps="own") if self.fill_gaps else kept


def _with_dates(images: Sequence[Raster], dates: Sequence[datetime.date]) -> list[Raster]:
    """The images with a date on every band: the listed one, or else its own or its scene's."""
    counts = [len(image.bands) for image in images]
    given: list[Sequence[datetime.date | None]] = [own_dates(image) for image in images]
    if len(dates) == len(images):
        given = [[date] * count for date, count in zip(dates, counts, strict=True)]
    elif set(counts) == {len(dates)}:
        given = [dates] * len(images)
    elif dates:
        raise UnsuitableInput(
            f"The list has {counted(len(dates), 'date')}, for {counted(len(images), 'image')} of "
            f"{listing(dict.fromkeys(counts))} bands. Give one for each image, or for each band."
        )
    if undated := [number for number, own in enumerate(given, 1) if None in own]:
        raise UnsuitableInput(
            f"Image {listing(undated)} has no date. Set the scene's date, or list the dates."
        )
    if len({date for own in given for date in own}) < 2:
        raise UnsuitableInput(
            "There is only one date. Add scenes of other dates or, if each band is a date, "
            "list the dates."
        )
    return [
        _changed(image, [{"date": date} for date in own])
        for image, own in zip(images, given, strict=True)
    ]


def _named(images: Sequence[Raster], names: Sequence[str]) -> list[Raster]:
    """The images with their bands named for what they measure."""
    if names and len(names) != len(images):
        raise UnsuitableInput(
            f"There are {counted(len(names), 'name')} for {counted(len(images), 'image')}. Give "
            "one for each image, or none."
        )
    first = [kind.name for kind in quantities(images[0].bands)]
    named = []
    for number, image in enumerate(images, 1):
        own = [kind.name for kind in quantities(image.bands)]
        if names and len(set(own)) == 1:
            name = names[number - 1]
            named.append(_changed(image, [{"name": name, "role": role_in(name)}] * len(own)))
            continue
        if len(own) > 1 and set(own) == {UNNAMED} and len(images) > 1:
            own = [f"Image {number}"] * len(own)
        elif len(set(own)) == len(set(first)) == len(own) > 1 and not set(own) & set(first):
            own = first  # scenes that put their own name in each band's
        named.append(_changed(image, [{"name": name} for name in own]))
    return named


def _changed(image: Raster, changes: Sequence[Mapping[str, object]]) -> Raster:
    pairs = zip(image.bands, changes, strict=True)
    return image.described(bands=tuple(band.model_copy(update=change) for band, change in pairs))


def _require_same_units(image: Raster) -> None:
    for series in all_series(image):
        if len(units := {band.units for band in series.raster.bands} - {None}) > 1:
            raise UnsuitableInput(
                f"{series.band.name} is in {listing(sorted(map(str, units)))} on different dates. "
                "Calibrate the scenes to the same units first."
            )


def _by_date(image: Raster) -> Raster:
    return image.select([n for _, n in sorted((b.date, n) for n, b in enumerate(image.bands, 1))])
