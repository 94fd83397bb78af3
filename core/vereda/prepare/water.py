"""Tell water from land."""

from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from vereda.engine import (
    Array,
    BandRef,
    Block,
    ClassMap,
    Context,
    Image,
    Legend,
    LegendClass,
    Operation,
    Raster,
    local,
)
from vereda.engine.statistics import pixel_sample
from vereda.engine.warp import warp
from vereda.prepare.calibrate import calibrated_if_possible
from vereda.prepare.quality import mask_quality

LAND, WATER, _UNKNOWN = 0, 1, 255
LEGEND = Legend.of(
    [
        LegendClass(code=LAND, name="Land", colour="#d9cba3"),
        LegendClass(code=WATER, name="Water", colour="#0072b2"),
    ]
)
_NEIGHBOURS = np.ones((3, 3), bool)


def water_index(green: Array, infrared: Array) -> Array:
    """MNDWI with SWIR, NDWI with NIR. Over-corrected water below 0 must not flip the sign."""
    green, infrared = np.maximum(green, 0), np.maximum(infrared, 0)
    return np.asarray((green - infrared) / (green + infrared))


def otsu_threshold(index: Array) -> float:
    """The cut in -1 to 1 with the most variance between its two sides (Otsu 1979)."""
    counts, edges = np.histogram(index[np.isfinite(index)], 1000, (-1, 1))
    below, moment = np.cumsum(counts, dtype=float), np.cumsum(counts * edges[1:])
    sizes = below * (below[-1] - below)
    between = (moment[-1] * below - moment * below[-1]) ** 2 / np.where(sizes > 0, sizes, np.inf)
    return float(np.median(edges[1:][between == between.max()]))


def remove_specks(classes: Array, min_pixels: int) -> Array:
    """Small patches of water become land, then small patches of land water, if they touch it."""
    from scipy import ndimage

    classes = classes.copy()
    for own, other in ((WATER, LAND), (LAND, WATER)):
        patches, count = ndimage.label(classes == own, _NEIGHBOURS)
        small = np.bincount(patches.ravel()) < min_pixels
        beside = ndimage.maximum_filter(classes == other, 3)
        small &= np.bincount(patches[beside], minlength=count + 1) > 0
        small[0] = False
        classes[small[patches]] = other
    return classes


class WaterMask(Operation):
    """Map land and water from the green and infrared bands.

    Water is where MNDWI (Xu 2006) passes the threshold, or NDWI (McFeeters 1996) if there is no
    SWIR band. A Level-1 product is first calibrated, and what its quality band marks is left out.
    Gaps take the majority of the other scenes, if any are given.
    """

    name = "water_mask"
    title = "Land and water"

    method: Literal["fixed", "otsu"] = Field(
        default="fixed", description="Use the threshold below, or find one by Otsu's method."
    )
    threshold: float = Field(default=0, ge=-1, le=1, description="Water lies above this index.")
    min_pixels: int = Field(
        default=9,
        title="Smallest patch (pixels)",
        ge=1,
        le=100,
        description="Smaller patches are removed.",
    )
    green: BandRef = Field(default="green", description="The green band.")
    infrared: BandRef | None = Field(
        default=None, description="By default the first SWIR band, or else near infrared."
    )

    def run(self, context: Context, image: Image, others: list[Image] | None = None) -> ClassMap:
        def compute() -> Raster:
            own, *rest = (self._wet(scene, context) for scene in (image, *(others or ())))
            rest = [warp(scene, image.grid) for scene in rest]
            info = replace(image.info.class_map(LEGEND), notes=own.notes)
            halo = 2 * self.min_pixels  # each of the two passes looks one patch away
            return local(self._settle, own, *rest, info=info, halo=halo, gaps="own")

        return context.keep("water", compute)

    def _wet(self, image: Raster, context: Context) -> Raster:
        """1 for water and -1 for land."""
        has_swir = any(band.role == "swir1" for band in image.bands)
        chosen = [self.green, self.infrared or ("swir1" if has_swir else "nir")]
        if any(band.flags for band in image.bands):
            pair = mask_quality(image.select([*chosen, "quality"]))
        else:
            pair = image.select(chosen)
        pair, info = calibrated_if_possible(pair), image.info.image(["index"])
        index = local(lambda block: water_index(*block.floats()), pair, info=info)
        cut = self.threshold
        if self.method == "otsu":
            cut = otsu_threshold(pixel_sample(index, context))
        first, second = (band.name for band in pair.bands)
        note = f"Water is where ({first} - {second}) / ({first} + {second}) is above {cut:.3g}."
        info = replace(info, notes=(note,))
        return local(lambda block: np.where(block.values > cut, 1, -1), index, info=info)

    def _settle(self, own: Block, *others: Block) -> Array:
        votes = own.filled(0)[0]
        if others:
            votes = np.where(own.valid, votes, sum(other.filled(0)[0] for other in others))
        classes = np.select([votes > 0, votes < 0], [WATER, LAND], _UNKNOWN).astype(np.uint8)
        return remove_specks(classes, self.min_pixels)
