"""Cluster the open pixels of a working map, and assign them by their clusters' labels."""

from collections.abc import Callable, Sequence
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from vereda.classify.apply import on_valid_pixels
from vereda.classify.cluster import Clustering, nearest_means, valid_sample
from vereda.classify.working_map import Among, assign, laid_over, only_among
from vereda.engine import (
    Array,
    BandRef,
    Block,
    ClassMap,
    Context,
    Image,
    Operation,
    Raster,
    Table,
    local,
)
from vereda.engine.bands import Frozen
from vereda.engine.legend import ClassName
from vereda.engine.values import Cell
from vereda.errors import UnsuitableInput, listing
from vereda.features.parameters import chosen_bands

MAX_CLUSTERS = 250  # so that a grey tile can hold their numbers


class ClusterSignature(Frozen):
    mean: tuple[float, ...] = Field(description="In each band's own units.")
    label: ClassName | None = Field(default=None, description="A class, (mixed), or none yet.")


class ClusterSignatures(Frozen):
    """What clusters look like, and what they were called. Unlike numbers, these carry over."""

    bands: tuple[str, ...] = Field(min_length=1, max_length=2000, description="Roles, or names.")
    scene_mean: tuple[float, ...]
    scene_spread: tuple[float, ...]
    clusters: tuple[ClusterSignature, ...] = Field(max_length=MAX_CLUSTERS)
    unchecked: bool = Field(
        default=False, description="The labels came from other clusters, and await a check."
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        rows = (self.scene_mean, self.scene_spread, *(one.mean for one in self.clusters))
        if any(len(row) != len(self.bands) for row in rows) or min(self.scene_spread) <= 0:
            raise ValueError("each mean needs a value, and the scene a spread, for every band")
        return self

    @property
    def means(self) -> Array:
        return np.array([one.mean for one in self.clusters]).reshape(-1, len(self.bands))

    @property
    def labels(self) -> list[str | None]:
        return [one.label for one in self.clusters]

    def called(self, labels: Sequence[str | None]) -> "ClusterSignatures":
        pairs = zip(self.clusters, labels, strict=True)
        clusters = tuple(ClusterSignature(mean=one.mean, label=label) for one, label in pairs)
        return self.model_copy(update={"clusters": clusters})


class Clusters(Table):
    """One round of clusters, numbered from 1 in the order of their signatures."""

    type: Literal["clusters"] = "clusters"
    among: Among
    bands: list[BandRef]
    centre: list[float]
    spread: list[float] = Field(description="With the centre, it standardises this round's pixels.")
    shares: list[float] = Field(description="Of this round's pixels.")
    signatures: ClusterSignatures
    training_digest: str | None = None

    def rows(self) -> list[list[Cell]]:
        each = enumerate(zip(self.signatures.clusters, self.shares, strict=True), 1)
        return [
            ["Cluster", "Label", "Share", *self.signatures.bands],
            *([number, one.label, share, *one.mean] for number, (one, share) in each),
        ]

    def features(self, image: Raster) -> Raster:
        image = chosen_bands(image, self.bands)
        if _meanings(image) != self.signatures.bands:
            raise UnsuitableInput(
                f"These clusters were found in {listing(self.signatures.bands)}. Give the image "
                "that find_clusters was given."
            )
        return image

    def finder(self) -> Callable[[Block], Array]:
        """From a block to the position of each pixel's cluster, or -1 in a gap."""
        centre, spread = np.array(self.centre), np.array(self.spread)
        means = (self.signatures.means - centre) / spread

        def find(block: Block) -> Array:
            if not len(means):
                return np.full(block.valid.shape, -1)
            found = on_valid_pixels(block, lambda x: nearest_means(x, centre, spread, means))
            return np.where(block.valid, found, np.int16(-1))

        return find


def as_clusters(table: Table) -> Clusters:
    if not isinstance(table, Clusters):
        raise UnsuitableInput("The input 'clusters' must be a table from find_clusters.")
    return table


def _meanings(image: Raster) -> tuple[str, ...]:
    return tuple(band.role or band.name for band in image.bands)


class Round(Clustering):
    clusters: int = Field(default=50, ge=2, le=MAX_CLUSTERS, description="How many, at most.")
    among: Among = "unassigned"
    bands: tuple[BandRef, ...] = Field(
        default=(), max_length=2000, description="By default, all but the quality bands."
    )


class FindClusters(Round, Operation):
    """Cluster the open pixels of a working map, and report each cluster's signature.

    The bands are standardised on these pixels alone, so a second round on the mixed ones sees
    differences that the first could not.
    """

    name = "find_clusters"
    title = "Find clusters"

    def run(self, context: Context, map: ClassMap, image: Image) -> Clusters:
        image = laid_over(chosen_bands(image, self.bands), map)
        scene = valid_sample(image, context.stage(0, 0.3))
        if not scene.size:
            raise UnsuitableInput(
                "No pixel has a value in every band. Leave out the bands that are mostly nodata."
            )
        scene_mean, scene_spread = scene.mean(axis=1, dtype=float), scene.std(axis=1, dtype=float)
        scene_spread[scene_spread == 0] = 1
        sample = valid_sample(only_among(image, map, self.among), context.stage(0.3, 0.7))
        centre, spread, means = scene_mean, scene_spread, np.empty((0, len(scene)))
        shares, notes = np.empty(0), [f"No {self.among} pixels were left to cluster."]
        if sample.size:
            fitted = self.fit(sample, context.stage(0.7, 1))
            centre, spread, means = fitted["centre"], fitted["spread"], fitted["means"]
            nearest = nearest_means(np.ascontiguousarray(sample), **fitted)
            shares, notes = np.bincount(nearest, minlength=len(means)) / len(nearest), []
        return Clusters(
            among=self.among,
            bands=list(self.bands),
            centre=centre.tolist(),
            spread=spread.tolist(),
            shares=shares.tolist(),
            signatures=ClusterSignatures(
                bands=_meanings(image),
                scene_mean=scene_mean.tolist(),
                scene_spread=scene_spread.tolist(),
                clusters=tuple(
                    ClusterSignature(mean=row) for row in (means * spread + centre).tolist()
                ),
            ),
            notes=tuple(notes),
        )


class ClusterNumbers(Operation):
    """Show where a round's clusters lie, by their numbers."""

    name = "cluster_numbers"
    title = "Cluster numbers"

    def run(self, context: Context, map: ClassMap, image: Image, clusters: Table) -> Image:
        found = as_clusters(clusters)
        pool, find = only_among(found.features(image), map, found.among), found.finder()

        def apply(block: Block) -> Array:
            positions = find(block)
            return np.where(positions < 0, np.nan, positions + 1)

        return local(apply, pool, info=pool.info.image(["cluster"]))


class AssignClusters(Operation):
    """Give each open pixel of a working map the label of its cluster.

    Those of a cluster labelled (mixed) can be clustered again. Those of an unlabelled one stay
    open.
    """

    name = "assign_clusters"
    title = "Assign clusters"

    def run(self, context: Context, map: ClassMap, image: Image, clusters: Table) -> ClassMap:
        found = as_clusters(clusters)
        labels = found.signatures.labels
        made = assign(map, found.features(image), found.among, labels, found.finder())
        return made.described(training_digest=found.training_digest or map.info.training_digest)
