"""Which features matter: by separability, and by a forest's use of them."""

from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from vereda.assess.leaks import unseen
from vereda.classify.forest import RandomForest
from vereda.classify.matching import ground_bands, without_quality_bands
from vereda.engine import Context, Image, Operation, Samples, Table
from vereda.engine.values import Cell
from vereda.features.parameters import short_name
from vereda.features.separability import Signatures, sampled_signatures


class RankedFeature(BaseModel):
    band: int = Field(description="Its number in the image.")
    name: str
    transformed_divergence: float = Field(description="The mean over pairs of classes, to 2000.")


class FeatureRanking(Table):
    type: Literal["feature_ranking"] = "feature_ranking"
    alone: list[RankedFeature] = Field(description="Each feature by itself, the best first.")
    together: list[RankedFeature] = Field(
        description="Each adds the most to those before it, and is scored with them."
    )

    def rows(self) -> list[list[Cell]]:
        chosen = {f.band: (n, f.transformed_divergence) for n, f in enumerate(self.together, 1)}
        header: list[Cell] = ["Band", "Feature", "Mean transformed divergence alone"]
        rows: list[list[Cell]] = [[*header, "Order of selection", "With those selected before"]]
        rows += [
            [f.band, f.name, f.transformed_divergence, *chosen.get(f.band, ())] for f in self.alone
        ]
        return rows


def forward_selection(signatures: Signatures, count: int) -> list[tuple[int, float]]:
    """Positions of features, each with the mean transformed divergence once it is added."""
    chosen: dict[int, float] = {}
    for _ in range(count):
        rest = [n for n in range(signatures.means.shape[1]) if n not in chosen]
        shortfalls = signatures.shortfall(np.array([[*chosen, other] for other in rest]))
        chosen[rest[shortfalls.argmin()]] = 2000 - shortfalls.min()
    return list(chosen.items())


class RankFeatures(Operation):
    """Rank the bands by how well they separate the classes, alone and together.

    The score is the mean transformed divergence (Swain and Davis 1978). Together, each band is the
    one that adds the most to those before it, so a band that repeats another comes late.
    """

    name = "rank_features"
    title = "Rank features by separability"
    version = 2

    count: int = Field(default=10, ge=1, le=50, description="How many to select together, at most.")

    def run(self, context: Context, image: Image, samples: Samples) -> FeatureRanking:
        numbers = ground_bands(image)
        image = without_quality_bands(image)
        signatures, notes = sampled_signatures(image, samples, context, at_once=1)

        def ranked(position: int, score: float) -> RankedFeature:
            name = short_name(image.bands[position], image)
            return RankedFeature(band=numbers[position], name=name, transformed_divergence=score)

        shortfalls = signatures.shortfall(np.arange(len(numbers))[:, None])
        count = min(self.count, len(numbers))
        if count >= (fewest := int(signatures.sizes.min())):
            count = fewest - 1
            notes += (f"The smallest class has {fewest} pixels, so the selection ends at {count}.",)
        return FeatureRanking(
            alone=[ranked(n, 2000 - shortfalls[n]) for n in np.argsort(shortfalls, kind="stable")],
            together=[ranked(*step) for step in forward_selection(signatures, count)],
            notes=notes,
        )


class ImportantFeature(BaseModel):
    band: int = Field(description="Its number in the image.")
    name: str
    importance: float = Field(description="Its share of the forest's decrease in impurity.")


class Importances(Table):
    """The most important feature first."""

    type: Literal["feature_importance"] = "feature_importance"
    features: list[ImportantFeature]

    def rows(self) -> list[list[Cell]]:
        rows: list[list[Cell]] = [["Band", "Feature", "Importance"]]
        rows += [[f.band, f.name, f.importance] for f in self.features]
        return rows


class _QuickForest(RandomForest):
    max_pixels = 20_000  # importances settle long before a map's accuracy does


class FeatureImportance(Operation):
    """Grow a random forest, and report how much each band purifies its splits.

    This is the mean decrease in Gini impurity (Breiman 2001). Bands that repeat each other share
    their importance, and bands with many distinct values get somewhat more than their due.
    """

    name = "feature_importance"
    title = "Forest's feature importance"
    version = 2

    trees: int = Field(default=100, ge=1, le=2000, description="More are steadier, and slower.")
    seed: int = Field(default=0, ge=0, lt=2**24, description="Repeats every random choice.")

    def run(self, context: Context, image: Image, samples: Samples) -> Importances:
        numbers = ground_bands(image)
        image = without_quality_bands(image)
        forest = _QuickForest(trees=self.trees, seed=self.seed, skip_empty_classes=True)
        samples, left_out = unseen(context, samples)
        pixels, notes = forest.gather(context.stage(0, 0.2), image, samples)
        shares = forest.grow(
            pixels.features, pixels.codes, context.stage(0.2, 1)
        ).feature_importances_
        features = [
            ImportantFeature(
                band=numbers[n], name=short_name(image.bands[n], image), importance=shares[n]
            )
            for n in np.argsort(-shares, kind="stable")
        ]
        return Importances(features=features, notes=(*left_out, *notes))
