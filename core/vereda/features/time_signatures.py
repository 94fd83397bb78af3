"""How each class changes through the year."""

import datetime
from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from vereda.engine import Array, Block, Context, Image, Raster, Samples, Table, Window
from vereda.engine.sampling import Sampler
from vereda.engine.survey import survey
from vereda.engine.values import Cell
from vereda.errors import UnsuitableInput
from vereda.features.best_dates import LEAST_CLEAR, BestDate, seasonal_dates, separating_dates
from vereda.features.separability import Signatures
from vereda.features.series import OverPeriod, Quantity, Series, fill_in_time, one_series
from vereda.features.time_statistics import over_time

_MAX_PIXELS = 20_000
_SQUARE_PX, _ENOUGH_PIXELS = 64, 250_000


class TimeSignature(BaseModel):
    """The lists run over the dates, with null where no plot of the class is clear."""

    code: int
    name: str
    colour: str
    plots: list[int] = Field(description="How many of the class's samples are clear.")
    median: list[float | None]
    lower_quartile: list[float | None]
    upper_quartile: list[float | None]
    minimum: float
    maximum: float
    mean: float
    amplitude: float


class TimeSignatureTable(Table):
    type: Literal["time_signatures"] = "time_signatures"
    quantity: str
    dates: list[datetime.date]
    clear_shares: list[float] = Field(description="How much of the scene is clear, from 0 to 1.")
    classes: list[TimeSignature]
    best_dates: list[BestDate]

    def rows(self) -> list[list[Cell]]:
        reasons = {best.date: best.reason for best in self.best_dates}
        head = ["Class", "Date", "Plots", f"Median {self.quantity}", "Lower quartile"]
        rows: list[list[Cell]] = [[*head, "Upper quartile", "Clear share", "Suggested because"]]
        for c in self.classes:
            columns = (c.plots, c.median, c.lower_quartile, c.upper_quartile, self.clear_shares)
            for n, date in enumerate(self.dates):
                rows.append([c.name, str(date), *(of[n] for of in columns), reasons.get(date)])
        return rows


class TimeSignatures(OverPeriod):
    """Follow each class through a dated stack, and suggest the best dates to classify.

    A signature is the median and quartiles, on each date, of the means of the class's samples, so
    each plot counts once. Limit the period to that in which the labels hold. Only dates that are at
    least 80% clear are suggested. After Silva et al. (2014).
    """

    name = "time_signatures"
    title = "Time signatures"

    quantity: Quantity = None
    rule: Literal["season", "separability"] = Field(
        default="season",
        description="Suggest the peak, the trough and the two limbs of the class that changes "
        "most, or the dates that best separate the most alike classes.",
    )
    count: int = Field(default=4, ge=1, le=24, description="How many dates separability picks.")

    def run(self, context: Context, image: Image, samples: Samples) -> TimeSignatureTable:
        series = one_series(self.series(image), self.quantity)
        sampler = Sampler(_WithGaps(series.raster), samples)
        means = _plot_means(sampler, context.stage(0, 0.5))
        seen, notes = np.isfinite(means).any(axis=0), sampler.notes()
        if not seen.any():
            raise UnsuitableInput(
                "No sample lies on a clear pixel of the stack. Draw or import some."
            )
        classes = [
            _signature(means[:, samples.codes == code], code, samples)
            for code in np.unique(samples.codes[seen]).tolist()
        ]
        clear = _clear_shares(series.raster, context.stage(0.5, 0.7))
        usable = clear >= LEAST_CLEAR
        if not usable.any():
            notes.append("No date is 80% clear, so none is suggested. Use a median composite.")
            best = []
        elif self.rule == "season":
            widest = max(classes, key=lambda signature: signature.amplitude)
            found = seasonal_dates(np.array(widest.median, float), series.days, usable)
            best = [(at, f"{widest.name} {moment}") for at, moment in found]
        else:
            best = self._separating(series, samples, usable, notes, context.stage(0.7, 1))
        return TimeSignatureTable(
            quantity=series.band.name,
            dates=series.dates,
            clear_shares=clear.tolist(),
            classes=classes,
            best_dates=[BestDate(date=series.dates[at], reason=why) for at, why in sorted(best)],
            notes=tuple(notes),
        )

    def _separating(
        self, series: Series, samples: Samples, usable: Array, notes: list[str], context: Context
    ) -> list[tuple[int, str]]:
        pixels = Sampler(_WithGaps(series.raster), samples).collect(context, _MAX_PIXELS)
        fill_in_time(pixels.features, series.days)  # as the classifier will see them
        pixels, places = replace(pixels, features=pixels.features[usable]), np.flatnonzero(usable)
        names = [str(series.dates[place]) for place in places]
        signatures = Signatures.of(pixels, samples.legend, names, min(self.count, len(places)))
        notes += signatures.notes
        found = separating_dates(signatures, series.days[usable], self.count)
        return [
            (places[at], f"Choice {rank}: the weakest pair reaches JM {distance:.2f} of 2")
            for rank, (at, distance) in enumerate(found, 1)
        ]


class _WithGaps(Raster):
    """Lets the sampler take every pixel that is ever clear, with NaN on its other dates."""

    def __init__(self, source: Raster) -> None:
        self._source, self.info = source, source.info.image(source.bands)

    def _read(self, window: Window) -> Block:
        block = self._source.read(window)
        return Block(block.floats(), np.asarray(block.band_valid.any(axis=0))[None], window)


def _plot_means(sampler: Sampler, context: Context) -> Array:
    """(date, sample): the mean of each sample's clear pixels."""
    sums, counts = np.zeros((2, len(sampler.raster.bands), len(sampler.samples)))
    for pixels in sampler.blocks(context):
        plots, plot = np.unique(pixels.samples, return_inverse=True)
        for date, values in enumerate(pixels.features):
            sums[date, plots] += np.bincount(plot, np.nan_to_num(values))
            counts[date, plots] += np.bincount(plot, ~np.isnan(values))
    return np.asarray(sums / np.where(counts, counts, np.nan))


def _signature(means: Array, code: int, samples: Samples) -> TimeSignature:
    plots = np.isfinite(means).sum(axis=1)
    quartiles = np.full((3, len(means)), np.nan)
    quartiles[:, plots > 0] = np.nanpercentile(means[plots > 0], [25, 50, 75], axis=1)
    lower, median, upper = np.ma.array(quartiles, mask=np.isnan(quartiles)).tolist()
    entry = samples.legend[code]
    return TimeSignature(
        code=code,
        name=entry.name,
        colour=entry.colour,
        plots=plots.tolist(),
        median=median,
        lower_quartile=lower,
        upper_quartile=upper,
        **{str(name): float(value) for name, value in over_time(quartiles[1]).items()},
    )


def _clear_shares(raster: Raster, context: Context) -> Array:
    """Each date's share of the pixels that are clear on any date."""

    def examine(window: Window) -> tuple[int, Array]:
        block = raster.read(window)
        clear = np.broadcast_to(block.band_valid, block.values.shape)
        ever = int(clear.any(axis=0).sum())
        return ever, np.append(clear.sum(axis=(1, 2)), ever)

    totals = np.sum(survey(examine, raster.grid, _SQUARE_PX, _ENOUGH_PIXELS, context), axis=0)
    return np.asarray(totals[:-1] / totals[-1])
