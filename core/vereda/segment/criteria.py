"""What each way of segmenting sees in the pixels: their values, and marks on the borders."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from vereda.engine import Array, Raster, Window
from vereda.engine.kernel import kernel

Method = Literal["multiresolution", "edge", "watershed"]


@dataclass(frozen=True, eq=False)
class Criterion:
    method: Method
    limit: float
    """Two objects may merge if that costs less than this."""
    weights: Array
    shape: float = 0
    compactness: float = 0
    edge_threshold: float = 0
    smoothing: int = 0
    window: int = 3
    ranges: Array | None = None
    """(2, band): the values that the watershed stretches to 0 and 255."""

    def read(self, image: Raster, window: Window) -> tuple[Array, Array]:
        """Weighted values with NaN in gaps, and the marks above and to the left of each pixel.

        A mark is an edge for the edge method, and the inside of a basin for the watershed.
        """
        margins = {"edge": 3 + self.smoothing, "watershed": 2 + self.window // 2}
        padded = window.padded(margins.get(self.method, 0))
        values, weights = complete_pixels(image, padded), self.weights.astype(np.float32)
        if self.method == "watershed":
            assert self.ranges is not None
            low, high = self.ranges.astype(np.float32)[..., None, None]
            values = ((values - low) * (255 / (high - low))).clip(0, 255)
            weights /= weights.sum()
            marks = basin_links(variance(values, weights, self.window))
        values *= weights[:, None, None]
        if self.method == "edge":
            values = smoothed(values, self.smoothing)
            marks = long_edges(np.abs(steps(values)).max(axis=1) > self.edge_threshold)
        elif self.method == "multiresolution":
            marks = np.zeros((2, *values.shape[1:]), bool)
        centre = (..., *window.within(padded).slices)
        return values[centre], marks[centre]


def complete_pixels(image: Raster, window: Window) -> Array:
    """Floats that are NaN in every band where any band has a gap."""
    block = image.read(window)
    values = block.floats()
    np.copyto(values, np.nan, where=~block.valid)
    return values


def steps(values: Array) -> Array:
    """(2, ...): how much higher each pixel is than the one above it, and the one to its left."""
    found = np.empty((2, *values.shape), values.dtype)
    found[0, ..., 0, :] = found[1, ..., 0] = np.nan
    np.subtract(values[..., 1:, :], values[..., :-1, :], out=found[0, ..., 1:, :])
    np.subtract(values[..., 1:], values[..., :-1], out=found[1, ..., 1:])
    return found


def smoothed(values: Array, passes: int) -> Array:
    """Passes of a 3 x 3 mean that leaves gaps out."""

    def sums(planes: Array) -> Array:
        planes = np.pad(planes, [(0, 0), (1, 1), (1, 1)])
        planes = planes[:, :-2] + planes[:, 1:-1] + planes[:, 2:]
        return np.asarray(planes[..., :-2] + planes[..., 1:-1] + planes[..., 2:])

    for _ in range(passes):
        valid = np.isfinite(values[:1])
        counts = np.where(valid, sums(valid.astype(np.float64)), np.nan)
        values = (sums(np.where(valid, values, np.float64(0))) / counts).astype(np.float32)
    return values


def long_edges(edges: Array) -> Array:
    """The edges that belong to a chain of three or more, joined at pixels' corners."""

    def meeting(marks: Array) -> Array:
        """For each mark, how many marks end at its two corners, itself twice."""
        corners = np.zeros(np.add(marks.shape[1:], 1), np.uint8)
        corners[:-1, :-1] += marks.sum(axis=0, dtype=np.uint8)
        corners[:-1, 1:] += marks[0]
        corners[1:, :-1] += marks[1]
        return np.asarray(corners[:-1, :-1] + np.stack([corners[:-1, 1:], corners[1:, :-1]]))

    return np.asarray(edges & (meeting(edges & (meeting(edges) >= 4)) > 0))


def variance(values: Array, weights: Array, window: int) -> Array:
    """The weighted sum of the bands' variances in a moving window. Gaps are left out."""
    reach = window // 2
    surface = np.zeros(values.shape[1:])
    padded = np.pad(values, [(0, 0), (reach, reach), (reach, reach)], constant_values=np.nan)
    _add_variances(padded, weights, window, surface)
    return surface


def basin_links(surface: Array) -> Array:
    """Whether flooding joins each pixel to the one above it, and to the one to its left.

    The flood reaches a pixel from its lowest neighbour, so the basins need no queue, and do not
    depend on where a tile ends. Level ground with no lower neighbour is the floor of one basin.
    """
    around = np.pad(surface, 1, constant_values=np.nan)
    sides = around[:-2, 1:-1], around[1:-1, :-2], around[2:, 1:-1], around[1:-1, 2:]
    lowest, way = surface, np.zeros(surface.shape, np.uint8)
    for number, side in enumerate(sides, 1):
        way = np.maximum(way, (side < lowest) * np.uint8(number))
        lowest = np.fmin(lowest, side)
    links = np.empty((2, *surface.shape), bool)
    for axis in range(2):
        before = np.roll(way, 1, axis)
        links[axis] = (way == axis + 1) | (before == axis + 3) | ((way | before) == 0)
        links[axis] &= np.isfinite(surface + sides[axis])
    return links


@kernel
def _add_variances(padded: Array, weights: Array, window: int, surface: Array) -> None:
    height, width = surface.shape
    counts, sums, squares = np.empty(width), np.empty(width), np.empty(width)
    for band in range(len(padded)):
        for row in range(height):
            centre = padded[band, row + window // 2, window // 2 :]
            for c in range(width):
                counts[c] = sums[c] = squares[c] = 0
            for place in range(window * window):
                line = padded[band, row + place // window, place % window :]
                for c in range(width):
                    step = np.float64(line[c] - centre[c])  # so that flat ground gives exactly 0
                    known = step == step
                    step = step if known else np.float64(0)
                    counts[c] += known
                    sums[c] += step
                    squares[c] += step * step
            for c in range(width):
                spread = (squares[c] * counts[c] - sums[c] ** 2) / counts[c] ** 2
                surface[row, c] += weights[band] * spread
