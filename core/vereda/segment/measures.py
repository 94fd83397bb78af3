"""Measure every segment of a scene, and paint a figure of each back onto its pixels."""

from collections.abc import Callable

import numpy as np

from vereda.engine import Array, Block, Context, Raster, RasterInfo, Window, local
from vereda.engine.align import onto, overlaps
from vereda.engine.ground import Ground
from vereda.engine.places import At, at_pixels
from vereda.engine.values import Arrays
from vereda.errors import UnsuitableInput

_SQUARE_PX = 512  # fixed, so that sums round alike whatever the block size
_POOLED_BY: dict[str, np.ufunc] = {"lowest": np.fmin, "highest": np.fmax}


def on_grid_of(segments: Raster, layer: Raster) -> Raster:
    """The layer by nearest neighbour, so that even a small segment gets a value."""
    if len(segments.bands) != 1:
        raise UnsuitableInput("Segments are one band of numbers. Make them with `segment`.")
    if not overlaps(segments.grid, layer.grid):
        raise UnsuitableInput("The layer and the segments do not overlap. Choose another layer.")
    return onto(layer, segments.grid, "nearest")


def numbers_in(block: Block) -> Array:
    """Each pixel's segment, or 0 where it has none."""
    return np.asarray(block.filled(0, np.int64)[0])


def per_segment(measure: Callable[[Window], Arrays], segments: Raster, context: Context) -> Arrays:
    """Pool what `measure` finds of each pixel by its "key", in key order. See `_pooled`."""
    squares = list(segments.grid.window.split(_SQUARE_PX, _SQUARE_PX))
    parts = list(context.map(lambda square: _pooled(measure(square)), squares))
    names = list(parts[0])
    pooled = _pooled({n: np.concatenate([part.pop(n) for part in parts], axis=-1) for n in names})
    if not len(pooled["key"]):
        raise UnsuitableInput("No segment has a value in this layer. Choose another layer.")
    return pooled


def _pooled(rows: Arrays) -> Arrays:
    """One entry for each key above 0. Figures add up, except extremes and squared deviations."""
    order = np.argsort(rows["key"], kind="stable")
    order = order[rows["key"][order] > 0]
    rows = {name: values.take(order, axis=-1) for name, values in rows.items()}
    starts = np.flatnonzero(np.diff(rows["key"], prepend=0))
    pooled = {
        name: _POOLED_BY.get(name, np.add).reduceat(values, starts, axis=-1)
        for name, values in rows.items()
    }
    if "deviations" in rows:
        means = pooled["sum"] / np.maximum(pooled["count"], 1)
        apart = rows["sum"] / np.maximum(rows["count"], 1)
        apart -= means.repeat(np.diff(starts, append=len(order)), axis=-1)
        pooled["deviations"] += np.add.reduceat(rows["count"] * apart**2, starts, axis=-1)
    return pooled | {"key": rows["key"][starts]}


def band_statistics(image: Raster, segments: Raster, context: Context, spread: bool) -> Arrays:
    """Each segment's "mean" by band, with its "std" and "range" if the spread is asked for."""

    def measure(window: Window) -> Arrays:
        values = image.read(window).floats().reshape(len(image.bands), -1)
        known = np.isfinite(values)
        rows = {"key": numbers_in(segments.read(window)).ravel(), "count": known}
        rows["sum"] = np.where(known, values, np.float64(0))
        if spread:
            rows |= {"lowest": values, "highest": values, "deviations": np.zeros(values.shape)}
        return rows

    found = per_segment(measure, segments, context)
    counts = np.where(found["count"], found["count"], np.nan)
    statistics = {"key": found["key"], "mean": found["sum"] / counts}
    if spread:
        statistics["std"] = np.sqrt(found["deviations"] / counts)
        statistics["range"] = found["highest"] - found["lowest"]
    return statistics


def outlines(segments: Raster, context: Context) -> Arrays:
    """Each segment's "area" in square metres, its "pixels", and its "perimeter" in pixel sides."""
    ground = Ground(segments.grid)

    def measure(window: Window) -> Arrays:
        around = numbers_in(segments.read(window.padded(1)))
        own = around[1:-1, 1:-1]
        sides = around[:-2, 1:-1], around[2:, 1:-1], around[1:-1, :-2], around[1:-1, 2:]
        return {
            "key": own.ravel(),
            "pixels": np.ones(own.size, bool),
            "area": ground.pixel_areas_m2(window).ravel(),
            "perimeter": np.sum([side != own for side in sides], axis=0).ravel(),
        }

    return per_segment(measure, segments, context)


class Painted(Raster):
    """Each pixel holds its segment's column of `figures`, wherever the layer has any value.

    What needs one row for each object can take the table, and read no pixel.
    """

    def __init__(
        self, keys: Array, figures: Array, segments: Raster, layer: Raster, info: RasterInfo
    ) -> None:
        self.keys, self.segments, self.layer, self.info = keys, segments, layer, info
        gap = np.nan if info.nodata is None else info.nodata
        table = np.column_stack([figures, np.full(len(figures), gap)]).astype(info.dtype)
        self.figures = table[:, :-1]

        def apply(block: Block, covered: Block) -> Array:
            numbers = numbers_in(block)
            places = np.searchsorted(keys, numbers).clip(max=len(keys) - 1)
            known = (keys[places] == numbers) & covered.band_valid.any(axis=0)
            return table.take(np.where(known, places, len(keys)), axis=1)

        self._pixels = local(apply, segments, layer, info=info, gaps="own")
        self.striped = self._pixels.striped

    def _read(self, window: Window) -> Block:
        return self._pixels.read(window)

    def _select(self, indexes: list[int]) -> Raster:
        info = self.info.only(indexes)
        return Painted(self.keys, self.figures[indexes], self.segments, self.layer, info)

    def coarser(self, factor: int) -> Raster:
        return self._pixels.coarser(factor)


def object_means(image: Raster, segments: Raster, context: Context) -> Arrays:
    """Each segment's "key" and float32 "mean" by band."""
    if isinstance(image, Painted) and image.segments is segments:
        return {"key": image.keys, "mean": image.figures}
    found = band_statistics(on_grid_of(segments, image), segments, context, False)
    return {"key": found["key"], "mean": found["mean"].astype(np.float32)}


def numbers_at(segments: Raster, places: Array) -> Array:
    """The segment of each pixel, given as row x width + column, or 0."""
    rows, columns = np.divmod(places, segments.grid.width)

    def read(window: Window, at: At) -> Array:
        return np.asarray(numbers_in(segments.read(window))[at])

    return at_pixels(Context(threads=1), rows, columns, read, np.zeros(len(places), np.int64))


class Within(Raster):
    """A layer on the segments' grid, with gaps outside some of them. It is read only near those."""

    def __init__(self, layer: Raster, segments: Raster, keys: Array) -> None:
        self._layer, self._segments, self._keys, self.info = layer, segments, keys, layer.info

    def _read(self, window: Window) -> Block:
        inside = np.isin(numbers_in(self._segments.read(window)), self._keys)[None]
        if not inside.any():
            blank = np.zeros((len(self.bands), *inside.shape[1:]), self.info.dtype)
            return Block(blank, inside, window)
        block = self._layer.read(window)
        return Block(block.values, block.band_valid & inside, window)
