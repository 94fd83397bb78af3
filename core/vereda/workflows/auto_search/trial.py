"""Predict held-out pixels by every candidate, for the outer and the inner cross-validation."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from vereda.assess.folds import Buffer, positions_of
from vereda.classify.blend import Blend, Members
from vereda.classify.forest import RandomForest
from vereda.classify.smooth_edges import gaussian_taps, guide_of
from vereda.engine import Array, Context, Legend, Raster
from vereda.engine.places import values_at
from vereda.engine.sampling import Pixels
from vereda.features.components import Components
from vereda.features.multiscale import multiscale
from vereda.features.neighbours import likeness
from vereda.workflows.auto_search.candidates import CANDIDATES, FEATURES, SMOOTHINGS

_TRIAL_TREES = 40


@dataclass(frozen=True, eq=False)
class Folded:
    pixels: Pixels
    folds: Array


@dataclass(frozen=True, eq=False)
class Predictions:
    """Map codes of the judged pixels."""

    outer: Array
    """(candidate, pixel), by models that saw every fold but the pixel's."""
    inner: Array
    """(fold, candidate, pixel), by models that saw neither that fold nor the pixel's."""
    forest: Array
    """(pixel,), as `outer`, by a plain random forest on the bands."""


def sparse_taps(sigma: float) -> tuple[Array, Array]:
    """The smoothing's 3 x 3 centre and a lattice of its other taps, each standing for many."""
    offsets, weights = gaussian_taps(sigma)
    every, slope = (5, 2) if sigma <= 4 else (25, 7)
    central = np.abs(offsets).max(axis=1) <= 1
    kept = central | (offsets @ [1, slope] % every == 0)
    return offsets[kept], np.where(central, weights, weights * every)[kept]


class Trial:
    """Features are read once, under the learning pixels and around the judged ones."""

    def __init__(
        self, context: Context, image: Raster, learners: Folded, judges: Folded, legend: Legend
    ) -> None:
        from scipy.sparse import csr_array

        self.learners, self.judges, self.legend, self.image = learners, judges, legend, image
        fitted, grid = Components.of(image, context.stage(0, 0.1)), image.grid
        self._bands = {levels: multiscale(image, fitted, levels).bands for levels in FEATURES}
        centres = positions_of(judges.pixels, grid)
        taps = {
            sigma: sparse_taps(sigma) for one in SMOOTHINGS.values() for _, sigma, _ in one.passes
        }
        around = {}
        for sigma, (offsets, _) in taps.items():
            spots = centres[:, None] + offsets
            inside = ((spots >= 0) & (spots < (grid.height, grid.width))).all(axis=-1)
            around[sigma] = spots[inside] @ [grid.width, 1], *np.nonzero(inside)
        places = np.unique(np.r_[learners.pixels.places, *(part[0] for part in around.values())])

        features = multiscale(image, fitted, max(FEATURES))
        self._features = values_at(context.stage(0.1, 0.9), features, places)
        guide = values_at(context.stage(0.9, 1), guide_of(image, fitted), places)
        valid = np.isfinite(self._features[0])
        self._learner_columns = np.searchsorted(places, learners.pixels.places)
        own = np.searchsorted(places, judges.pixels.places)

        def smoother(sigma: float, edge_strength: float) -> Any:
            """(judge, place): each row adds up to 1."""
            neighbours, judge, tap = around[sigma]
            column = np.searchsorted(places, neighbours)
            judge, tap, column = (part[valid[column]] for part in (judge, tap, column))
            unlike = ((guide[:, column] - guide[:, own[judge]]) ** 2).sum(axis=0)
            weights = taps[sigma][1][tap] * likeness(unlike, edge_strength)
            weights /= np.bincount(judge, weights)[judge]
            return csr_array((weights, (judge, column)), (len(own), len(places)))

        self._smoothers: dict[str, Any] = {
            name: sum(share * smoother(sigma, edge) for share, sigma, edge in one.passes)
            for name, one in SMOOTHINGS.items()
        }

    def run(self, context: Context, buffer: Buffer, seed: int) -> Predictions:
        """One fit without folds j and k serves as j's inner model for k, and k's for j."""
        numbers, folds = np.unique(self.judges.folds).tolist(), self.judges.folds
        outer = np.zeros((len(CANDIDATES), len(folds)), np.int64)
        inner = np.zeros((max(numbers) + 1, *outer.shape), np.int64)
        forest = np.zeros(len(folds), np.int64)
        rounds = [*combinations(numbers, 1), *combinations(numbers, 2)]
        tasks = [(left, buffer(np.isin(self.learners.folds, left))) for left in rounds]
        quiet = replace(context, threads=1, report=None)

        def play(task: tuple[tuple[int, ...], Array]) -> None:
            left, free = task
            held = np.flatnonzero(np.isin(folds, left))
            pixels = self.learners.pixels.subset(free)
            if len(np.unique(pixels.codes)) < 2:  # nothing to tell apart: all get the same answer
                found = np.full((len(CANDIDATES) + 1, len(held)), self._only_answer(pixels))
            else:
                found = self._predict(quiet, pixels, free, held, seed, len(left) == 1)
            if len(left) == 1:
                outer[:, held], forest[held] = found[:-1], found[-1]
                return
            for fold, other in (left, left[::-1]):
                inner[other][:, folds == fold] = found[:-1, folds[held] == fold]

        list(context.map(play, tasks))
        return Predictions(outer, inner, forest)

    def _only_answer(self, pixels: Pixels) -> int:
        return int(self.legend.map_codes((pixels if len(pixels) else self.judges.pixels).codes)[0])

    def _predict(
        self, context: Context, pixels: Pixels, free: Array, held: Array, seed: int, outer: bool
    ) -> Array:
        """(candidate, held pixel), and a last row for the plain forest."""
        smoothers = {name: matrix[held] for name, matrix in self._smoothers.items()}
        needed = np.unique(np.concatenate([matrix.indices for matrix in smoothers.values()]))
        smoothers = {name: matrix[:, needed] for name, matrix in smoothers.items()}
        blend = Blend(trees=_TRIAL_TREES, seed=seed)
        owners = self.legend.map_codes(np.unique(pixels.codes))
        codes = np.unique(owners)
        merge = (codes[:, None] == owners).astype(np.float32)
        found = np.zeros((len(CANDIDATES) + 1, len(held)), np.int64)
        for levels, bands in self._bands.items():
            table = self._features[: len(bands)]
            rows = replace(pixels, features=table.take(self._learner_columns[free], axis=1))
            members = Members(blend.train(context, rows, self.legend, bands).arrays, blend.weights)
            scores = merge @ members.each(table.take(needed, axis=1))
            for number, candidate in enumerate(CANDIDATES):
                if candidate.levels == levels:
                    mixed = np.tensordot(members.mix(candidate.blend.weights), scores, 1)
                    found[number] = codes[(smoothers[candidate.smoothing] @ mixed.T).argmax(axis=1)]
        if outer:
            plain = RandomForest(seed=seed)
            model = plain.train(context, pixels, self.legend, self.image.bands)
            features = self.judges.pixels.subset(held).features
            found[-1] = owners[plain.predictor(model.arrays).labels(features)]
        return found
