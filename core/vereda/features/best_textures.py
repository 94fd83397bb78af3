"""Choose textures by how well they separate the training samples."""

from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Annotated

import numpy as np
from pydantic import Field

from vereda.assess.leaks import unseen
from vereda.classify.matching import ground_bands
from vereda.engine import Array, BandRef, Context, Image, Legend, Operation, Samples, Window
from vereda.engine.bands import find_band
from vereda.engine.sampling import Pixels, Sampler
from vereda.errors import listing
from vereda.features.candidates import textures_at
from vereda.features.cooccurrence import MAX_LEVELS, MAX_WINDOW, MEASURES, Measure, textures
from vereda.features.glcm import GreyLevels, texture_name
from vereda.features.parameters import Odd, chosen_bands, short_name
from vereda.features.separability import Signatures
from vereda.features.texture_ranking import (
    RankedTexture,
    TextureCombination,
    TextureRanking,
    stretched,
    thumbnail,
    varied_place,
)

_SHORTLIST = 10
_LEAST_CORRELATION = 0.01
_ADVISED_SAMPLES = 5


def combination_score(values: Array) -> float:
    """Of (texture, pixel): high where the textures vary much, and differently from each other."""
    scaled = np.array([stretched(row) for row in values])
    with np.errstate(invalid="ignore", divide="ignore"):  # a constant texture tells nothing new
        correlations = np.nan_to_num(np.atleast_2d(np.corrcoef(scaled)), nan=1)
    shared = np.abs(np.triu(correlations, 1)).sum()
    return float(scaled.std(axis=1).sum() / max(shared, _LEAST_CORRELATION))


@dataclass(frozen=True, eq=False)
class _Candidate:
    texture: RankedTexture
    shortfall: float
    values: Array
    grey: GreyLevels

    def shown(self, place: Window) -> RankedTexture:
        texture = self.texture
        levels = self.grey.of(self.grey.plane.read(place.padded(texture.window // 2)))
        (plane,) = textures(levels, texture.levels, texture.window, [texture.measure])
        return texture.model_copy(update={"thumbnail": thumbnail(plane)})


@dataclass(frozen=True, eq=False)
class _Judge:
    """Scores sets of textures, each stacked on the features of `pixels`."""

    pixels: Pixels
    legend: Legend
    largest_set: int

    def signatures(self, values: Array) -> Signatures:
        stacked = replace(self.pixels, features=np.vstack([self.pixels.features, values]))
        known = stacked.subset(np.flatnonzero(np.isfinite(values).all(axis=0)))
        names = [""] * len(known.features)
        return Signatures.of(
            known, self.legend, names, len(self.pixels.features) + self.largest_set
        )

    def shortfalls(self, signatures: Signatures, sets: Array) -> Array:
        base = len(self.pixels.features)
        return signatures.shortfall(
            np.hstack([np.tile(np.arange(base), (len(sets), 1)), base + sets])
        )


def _few_places(pixels: Pixels, legend: Legend) -> list[str]:
    codes, counts = np.unique(
        np.unique([pixels.codes, pixels.groups], axis=1)[0], return_counts=True
    )
    if not (few := [f"'{legend[code].name}'" for code in codes[counts < _ADVISED_SAMPLES]]):
        return []
    return [
        f"Fewer than {_ADVISED_SAMPLES} samples: {listing(few, 20)}. A large window can then tell "
        "the places apart, and not the classes. Add samples, and check the gain on test samples."
    ]


class BestTextures(Operation):
    """Find the textures, and the combination of them, that best separate the classes.

    Every band, measure and window is scored by mean transformed divergence, and the best ten are
    combined. The ten most separable combinations are then ranked by their standard deviations over
    their correlations. Textures are computed only under the samples, which must be training
    samples. Modelled on Li et al. (2011).
    """

    name = "best_textures"
    title = "Find the best textures"
    version = 2

    bands: tuple[BandRef, ...] = Field(
        default=(), max_length=2000, description="The bands to search. None means all."
    )
    measures: tuple[Measure, ...] = Field(
        default=MEASURES, min_length=1, max_length=8, description="The measures to try."
    )
    windows: tuple[Annotated[Odd, Field(ge=3, le=MAX_WINDOW)], ...] = Field(
        default=(5, 9, 15, 19, 25, 31),
        min_length=1,
        max_length=31,
        description="The windows to try, in pixels; odd.",
    )
    count: int = Field(default=2, ge=1, le=5, description="How many textures to combine.")
    with_bands: bool = Field(
        default=True, description="Score textures by what they add to the searched bands."
    )
    levels: int = Field(default=32, ge=2, le=MAX_LEVELS, description="How many grey levels.")
    max_pixels: int = Field(
        default=20_000, ge=1000, le=200_000, description="More sampled pixels are thinned to this."
    )
    thumbnail_px: int = Field(
        default=0, ge=0, le=256, description="The side of each texture's picture; 0 for none."
    )
    seed: int = Field(default=0, ge=0, lt=2**24, description="Repeats the thinning.")

    def run(self, context: Context, image: Image, samples: Samples) -> TextureRanking:
        spectral = ground_bands(image)
        numbers = sorted({find_band(image.bands, band) + 1 for band in self.bands or spectral})
        samples, left_out = unseen(context, samples)
        sampler = Sampler(chosen_bands(image, numbers), samples)
        pixels = sampler.collect(context.stage(0, 0.1), self.max_pixels, self.seed)
        base = pixels if self.with_bands else replace(pixels, features=pixels.features[:0])
        judge = _Judge(base, samples.legend, self.count)
        # This refuses too few samples before any texture is computed.
        Signatures.of(pixels, samples.legend, [""] * len(numbers), len(base.features) + self.count)

        best: list[_Candidate] = []
        search = context.stage(0.1, 1)
        for done, number in enumerate(numbers):
            stage = search.stage(done / len(numbers), (done + 1) / len(numbers))
            found = self._candidates(image, number, judge, stage.scoped(f"band {number}"))
            best = sorted(best + found, key=lambda candidate: candidate.shortfall)[:_SHORTLIST]

        values = np.array([candidate.values for candidate in best])
        signatures, baseline = judge.signatures(values), None
        if self.with_bands:
            baseline = 2000 - judge.shortfalls(signatures, np.empty((1, 0), int))[0]
        place = varied_place(pixels, image.grid, self.thumbnail_px) if self.thumbnail_px else None
        return TextureRanking(
            candidates=len(numbers) * len(set(self.windows)) * len(set(self.measures)),
            baseline=baseline,
            textures=[found.shown(place) if place else found.texture for found in best],
            combinations=self._combinations(values, judge, signatures),
            notes=(
                *left_out,
                *_few_places(pixels, samples.legend),
                *sampler.notes(),
                *signatures.notes,
            ),
        )

    def _candidates(
        self, image: Image, number: int, judge: _Judge, context: Context
    ) -> list[_Candidate]:
        grey = GreyLevels.fit(image.select([number]), context.stage(0, 0.2), self.levels)
        windows, measures = sorted(set(self.windows)), list(dict.fromkeys(self.measures))
        values = textures_at(grey, judge.pixels.places, windows, measures, context.stage(0.2, 1))
        values = values.reshape(-1, len(judge.pixels))
        shortfalls = judge.shortfalls(judge.signatures(values), np.arange(len(values))[:, None])
        found, band = [], short_name(image.bands[number - 1], image)
        for position, (window, measure) in enumerate(product(windows, measures)):
            texture = RankedTexture(
                name=texture_name(band, measure, window),
                band=number,
                measure=measure,
                window=window,
                levels=self.levels,
                transformed_divergence=2000 - shortfalls[position],
            )
            found.append(_Candidate(texture, shortfalls[position], values[position].copy(), grey))
        return found

    def _combinations(
        self, values: Array, judge: _Judge, signatures: Signatures
    ) -> list[TextureCombination]:
        sets = np.array(list(combinations(range(len(values)), min(self.count, len(values)))))
        shortfalls = judge.shortfalls(signatures, sets)
        known = values[:, np.isfinite(values).all(axis=0)]
        found = [
            TextureCombination(
                textures=sets[position].tolist(),
                transformed_divergence=2000 - shortfalls[position],
                score=combination_score(known[sets[position]]),
            )
            for position in np.argsort(shortfalls, kind="stable")[:_SHORTLIST]
        ]
        # One texture is correlated with nothing, so its divergence alone decides.
        return found if self.count == 1 else sorted(found, key=lambda one: -one.score)
