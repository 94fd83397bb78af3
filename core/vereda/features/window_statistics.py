from typing import Literal

import numpy as np
from pydantic import Field

from vereda.engine import Array, BandRef, Block, Context, Image, Operation, local
from vereda.engine.kernel import kernel
from vereda.features.parameters import Odd, chosen_bands, short_name

Statistic = Literal["mean", "deviation"]
Weights = Literal["box", "gaussian"]


def window_moments(padded: Array, window: int, weights: Weights = "box") -> Array:
    """The mean and deviation of a float32 plane that has `window // 2` extra pixels on each side.

    NaN is a gap. It carries no weight, and has no result.
    """
    distances = np.arange(window) - window // 2
    taps = np.ones(window) if weights == "box" else np.exp(-0.5 * (6 * distances / window) ** 2)
    found = np.empty((2, *(side - window + 1 for side in padded.shape)), np.float32)
    _moments(padded, taps, found)
    return found


@kernel
def _moments(padded: Array, taps: Array, found: Array) -> None:
    # Each window is summed afresh: a running sum would depend on where its block starts.
    window, width, wide = len(taps), found.shape[2], padded.shape[1]
    powers, across, sums = np.empty((3, wide)), np.empty((window, 3, width)), np.empty((3, width))
    for row in range(len(padded)):
        for x in range(wide):
            known = not np.isnan(padded[row, x])
            value = np.float64(padded[row, x]) if known else 0.0
            powers[0, x], powers[1, x], powers[2, x] = known, value, value * value
        for power in range(3):
            line = across[row % window, power]
            line[:] = 0
            for tap in range(window):
                shifted, weight = powers[power, tap:], taps[tap]
                for x in range(width):
                    line[x] += weight * shifted[x]
        top = row - window + 1
        if top < 0:
            continue
        for power in range(3):
            total = sums[power]
            total[:] = 0
            for tap in range(window):
                line, weight = across[(top + tap) % window, power], taps[tap]
                for x in range(width):
                    total[x] += weight * line[x]
        centres = padded[top + window // 2, window // 2 :]
        for x in range(width):
            weight = np.nan if np.isnan(centres[x]) else sums[0, x]
            mean = sums[1, x] / weight
            variance = sums[2, x] / weight - mean * mean
            found[0, top, x] = mean
            found[1, top, x] = 0.0 if variance < 1e-14 * mean * mean else np.sqrt(variance)


class WindowStatistics(Operation):
    """Take the mean and standard deviation of each band around each pixel.

    The mean steadies noisy classes, and the deviation is the simplest texture. Only valid pixels
    count, and the deviation divides by their number.
    """

    name = "window_statistics"
    title = "Window mean and deviation"

    bands: tuple[BandRef, ...] = Field(default=(), max_length=2000, description="None means all.")
    statistics: tuple[Statistic, ...] = Field(
        default=("mean", "deviation"),
        min_length=1,
        max_length=2,
        description="One output band each, for every band.",
    )
    window: Odd = Field(default=5, ge=3, le=101, description="The window's side in pixels; odd.")
    weights: Weights = Field(
        default="box", description="Equal, or a Gaussian whose sigma is a sixth of the window."
    )

    def run(self, context: Context, image: Image) -> Image:
        used, side = chosen_bands(image, self.bands), self.window
        kind = "window" if self.weights == "box" else "Gaussian"
        names = [
            f"{short_name(b, image)} {kind} {s} {side}x{side}"
            for b in used.bands
            for s in self.statistics
        ]
        kept = [int(statistic == "deviation") for statistic in self.statistics]

        def apply(block: Block) -> Array:
            moments = (window_moments(plane, side, self.weights) for plane in block.floats())
            return np.stack([both[index] for both in moments for index in kept])

        return local(apply, used, info=image.info.image(names), halo=side // 2, gaps="own")
