"""Classify by class scores averaged over each pixel's surroundings."""

import math

import numpy as np
from pydantic import Field

from vereda.classify.maps import mapped_by
from vereda.classify.scores import probabilities
from vereda.engine import Array, Block, ClassMap, Context, Image, Model, Operation, Raster, local
from vereda.engine.kernel import kernel


def reach(sigma: float) -> int:
    """How many pixels on each side count."""
    return math.ceil(3 * sigma)


def smoothed_winners(scores: Array, sigma: float) -> Array:
    """The best class, by position, of (class, row, column) scores that are 0 in gaps.

    The result is smaller by `reach(sigma)` on every side. Gaps lower all classes alike, so the
    weights need no normalising.
    """
    radius = reach(sigma)
    weights = np.exp(-0.5 * (np.arange(-radius, radius + 1) / sigma) ** 2).astype(np.float32)
    winners = np.zeros(np.subtract(scores.shape[1:], 2 * radius), np.uint16)
    _blurred_best(np.ascontiguousarray(scores, np.float32), weights, winners)
    return winners


def smooth_probabilities(image: Raster, model: Model, sigma: float) -> Raster:
    legend = model.info.legend.of_map()
    info = mapped_by(image, model)
    codes = np.array(legend.codes, info.dtype)

    def apply(block: Block) -> Array:
        return codes.take(smoothed_winners(block.filled(0), sigma))

    return local(apply, probabilities(image, model), info=info, halo=reach(sigma))


class SmoothProbabilities(Operation):
    """Make a map from class probabilities averaged over each pixel's surroundings.

    Unlike a majority filter it lets a sure pixel outweigh doubtful neighbours, so it removes
    speckle and keeps more of the narrow features. After Schindler (2012), with Gaussian weights.
    """

    name = "smooth_probabilities"
    title = "Smooth probabilities"

    sigma: float = Field(
        default=1, ge=0.1, le=20, description="The Gaussian's standard deviation, in pixels."
    )

    def run(self, context: Context, image: Image, model: Model) -> ClassMap:
        return smooth_probabilities(image, model, self.sigma)


@kernel
def _blurred_best(scores: Array, weights: Array, winners: Array) -> None:
    height, width = winners.shape
    down = np.empty(scores.shape[2], np.float32)
    across, best = np.empty(width, np.float32), np.empty(width, np.float32)
    for row in range(height):
        best[:] = -1
        winner = winners[row]
        for k in range(len(scores)):
            down[:] = across[:] = 0
            for step in range(len(weights)):
                weight, source = weights[step], scores[k, row + step]
                for column in range(len(down)):
                    down[column] += weight * source[column]
            for step in range(len(weights)):
                weight, source = weights[step], down[step:]
                for column in range(width):
                    across[column] += weight * source[column]
            for column in range(width):
                winner[column] = k if across[column] > best[column] else winner[column]
                best[column] = max(across[column], best[column])
