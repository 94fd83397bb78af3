"""The features of one scene of an ensemble, after Knudby et al. (2014)."""

from itertools import combinations

import numpy as np
from pydantic import Field

from vereda.classify.matching import without_quality_bands
from vereda.engine import (
    Array,
    Band,
    Block,
    ClassMap,
    Context,
    Image,
    Operation,
    Raster,
    Samples,
    Shapes,
    local,
)
from vereda.engine.combine import stack
from vereda.engine.warp import warp
from vereda.errors import UnsuitableInput, listing
from vereda.features.depth import DepthInvariant
from vereda.prepare.calibrate import calibrated_if_possible
from vereda.prepare.cloud_tests import Spectrum
from vereda.prepare.clouds import CLOUD, SHADOW
from vereda.prepare.distance import shape_distance, shore_distance
from vereda.prepare.mask import class_codes, hide
from vereda.prepare.water import WATER
from vereda.workflows.ensemble.scene import DISTANCES, IN_SHADOW, WET, scene_name
from vereda.workflows.scene_masks import in_sunlight

_PUBLISHED = (*Spectrum._fields, "thermal")
_OTHER_OPTICAL = (
    "coastal", "yellow", "rededge", "rededge2", "rededge3", "nir2", "water_vapour", "cirrus",
    "thermal2", "pan",
)  # fmt: skip
_UNKNOWN = -1


class SceneFeatures(Operation):
    """Give a scene the features that it is classified on, with its clouds as gaps.

    They are six reflectances, temperature, the six ratios among blue, green, red and near infrared,
    and three depth-invariant indices, as far as the bands allow; then the distances to the shore
    and to any shapes. Bands with no role, or one such as NDVI or elevation, are kept. Two quality
    bands mark shadow and water. After Knudby et al. (2014).
    """

    name = "scene_features"
    title = "Features of a scene"

    distances: bool = Field(default=True, description="Add the distances.")
    bottom_class: str | None = Field(
        default=None,
        max_length=200,
        description="A class of sea floor sampled at varying depths, for the depth-invariant "
        "indices. They are 0 on land.",
    )
    deep_class: str | None = Field(
        default=None, max_length=200, description="A class of optically deep water, for the same."
    )
    number: int = Field(default=1, ge=1, description="The scene's place, by which notes name it.")

    def run(
        self,
        context: Context,
        image: Image,
        clouds: ClassMap,
        water: ClassMap,
        usual_water: ClassMap | None = None,
        samples: Samples | None = None,
        shapes: Shapes | None = None,
    ) -> Image:
        notes: list[str] = []
        bands = _spectral_bands(image, notes)
        parts = [
            bands,
            *_ratios(bands, notes),
            *self._depth(context, bands, clouds, samples, notes),
        ]
        if self.distances:
            parts += self._distances(context, bands, water, usual_water, shapes, notes)

        def flags(sky: Block, wet: Block) -> Array:
            return np.stack([sky.values[0] == SHADOW, wet.filled(_UNKNOWN, np.float32)[0]])

        parts.append(
            local(flags, clouds, water, info=image.info.image([IN_SHADOW, WET]), gaps="own")
        )
        return hide(stack(parts), clouds, lambda kinds: kinds == CLOUD).described(
            notes=tuple(notes)
        )

    def _depth(
        self,
        context: Context,
        bands: Raster,
        clouds: Raster,
        samples: Samples | None,
        notes: list[str],
    ) -> list[Raster]:
        if self.bottom_class is None or samples is None:
            notes.append("The depth-invariant indices were left out: no bottom class is named.")
            return []
        class_codes(samples.legend, [name for name in (self.bottom_class, self.deep_class) if name])
        method = DepthInvariant(bottom_class=self.bottom_class, deep_class=self.deep_class)
        try:
            indices = method.run(context.scoped("depth"), in_sunlight(bands, clouds), samples)
        except UnsuitableInput as error:
            notes.append(
                f"{scene_name(self.number, bands)} has no depth-invariant indices: {error}"
            )
            return []
        return [local(lambda block: block.filled(0), indices, info=indices.info, gaps="own")]

    def _distances(
        self,
        context: Context,
        bands: Raster,
        water: Raster,
        usual: Raster | None,
        shapes: Shapes | None,
        notes: list[str],
    ) -> list[Raster]:
        if usual is not None:  # or else the edge of every cloud would hide a stretch of shore

            def fill(own: Block, others: Block) -> Array:
                return np.where(own.valid, own.values, others.filled(water.info.nodata or 0))

            water = local(fill, water, warp(usual, water.grid), info=water.info, gaps="own")
        everywhere = local(
            lambda block: block.valid, bands, info=bands.info.image(["valid"]), gaps="own"
        )
        found = {
            DISTANCES[0]: context.keep("shore", lambda: shore_distance(water, [WATER], context))
        }
        if shapes is not None:
            found[DISTANCES[1]] = context.keep(
                "shapes", lambda: shape_distance(everywhere, shapes, context)
            )
        parts = []
        for name, distance in found.items():
            if any("the band is nodata" in note for note in distance.notes):
                notes.append(f"{name} was left out of a scene that shows nothing to measure to.")
                continue
            # What no scene shows clear is neither land nor water, and must not become a gap.
            info = bands.info.image([Band(name=name, units="metres")])
            parts.append(local(lambda block: block.filled(0), distance, info=info, gaps="own"))
        if parts:
            notes.append(
                "Distances encode position, so test sites near training sites flatter the accuracy."
            )
        return parts


def _spectral_bands(image: Raster, notes: list[str]) -> Raster:
    image = without_quality_bands(image)
    roles = [band.role for band in image.bands]
    if lacking := [role for role in _PUBLISHED if role not in roles]:
        notes.append(f"Left out of the features, for lack of the band: {listing(lacking, 7)}.")
    if len(lacking) < len(_PUBLISHED) and (extra := [r for r in roles if r in _OTHER_OPTICAL]):
        notes.append(f"Not among the published features, so not used: {listing(extra, 10)}.")
        image = image.select([n for n, role in enumerate(roles, 1) if role not in extra])
    return calibrated_if_possible(image)


def _ratios(bands: Raster, notes: list[str]) -> list[Raster]:
    roles = [role for role in _PUBLISHED[:4] if any(band.role == role for band in bands.bands)]
    pairs = list(combinations(range(len(roles)), 2))
    if len(pairs) < 6:
        notes.append(f"The bands allow {len(pairs)} of the 6 ratios.")
    if not pairs:
        return []

    def divide(block: Block) -> Array:
        values = block.floats()  # dark water can be 0 or less after correction, and is no gap
        return np.stack([np.where(values[b] > 0, values[a] / values[b], 0) for a, b in pairs])

    info = bands.info.image([f"{roles[a]} / {roles[b]}" for a, b in pairs])
    return [local(divide, bands.select(roles), info=info)]
