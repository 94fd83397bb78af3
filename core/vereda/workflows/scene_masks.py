"""Each scene's clouds and its shore, for an ensemble of scenes."""

from dataclasses import replace

import numpy as np
from pydantic import Field

from vereda.classify.matching import without_quality_bands
from vereda.classify.vote import vote
from vereda.engine import Array, Block, ClassMap, Context, Image, Legend, Operation, Raster, local
from vereda.engine.bands import Flags
from vereda.engine.warp import warp
from vereda.errors import UnsuitableInput, listing
from vereda.features.series import own_dates
from vereda.prepare import clouds as cloud_map
from vereda.prepare import water
from vereda.prepare.cloud_tests import Spectrum
from vereda.prepare.clouds import CLEAR, CLOUD, SHADOW, DetectClouds
from vereda.prepare.mask import hide
from vereda.prepare.quality import flagged
from vereda.prepare.water import WaterMask
from vereda.workflows.ensemble.scene import scene_name


class SceneClouds(DetectClouds):
    """Map a scene's cloud and shadow from the best source that it has.

    That is the mask, if one is given; or else the scene's quality band; or else the spectral tests
    of "Detect clouds and shadows", which need the six reflective bands of Landsat.
    """

    name = "scene_clouds"
    title = "Clouds of a scene"

    detect: bool = Field(
        default=True, description="Use the spectral tests on a scene with no mask or quality band."
    )
    number: int = Field(default=1, ge=1, description="The scene's place, by which notes name it.")

    def run(self, context: Context, image: Image, mask: Image | None = None) -> ClassMap:
        called = scene_name(self.number, image)
        if mask is not None:
            return _from_mask(image, mask, called)
        if any(band.flags for band in image.bands):
            return _from_mask(image, image, called)
        roles = {band.role for band in image.bands} | self.bands.keys()
        lacking = [role for role in Spectrum._fields if role not in roles]
        if self.detect and not lacking:
            try:
                found = super().run(context, image)
            except UnsuitableInput as error:
                raise UnsuitableInput(f"{called}: {error}") from error
            # Each scene's cloud height would bury the notes that call for action.
            kept = (n for n in found.notes if n.startswith(("Clouds were", "Shadows were not")))
            return found.described(notes=tuple(kept))
        note = (
            f"Clouds were NOT masked where a scene lacks the roles {listing(lacking, 6)} and has "
            "no quality band. Assign the bands' roles, or give a mask for each scene."
        )
        info = replace(image.info.class_map(cloud_map.LEGEND), notes=(note,) if self.detect else ())
        return local(lambda block: np.full(block.valid.shape, CLEAR), image.select([1]), info=info)


def _from_mask(image: Raster, mask: Raster, called: str) -> Raster:
    own, other = own_dates(image)[0], own_dates(mask)[0]
    if mask is not image and own and other and own != other:
        raise UnsuitableInput(
            f"{called} was given the mask of {other}. List the masks in the scenes' order."
        )
    coded = [n for n, band in enumerate(mask.bands, 1) if band.flags]
    if not coded and len(mask.bands) > 1 and mask.info.legend is None:
        raise UnsuitableInput(
            f"The mask of {called} has {len(mask.bands)} bands. Choose the one that holds the mask."
        )
    layer = mask.select(coded[:1] or [1])
    scheme: Flags | None = layer.bands[0].flags
    shadow = (layer.info.legend or Legend()).find("Shadow")

    def kinds(block: Block) -> Array:
        values = block.filled(0)[0]  # a mask's zeros are often declared its nodata
        if scheme is not None:
            cloud = flagged(values, scheme, ("cloud", "cirrus"))
            return np.where(cloud, CLOUD, np.where(flagged(values, scheme), SHADOW, CLEAR))
        shaded = values == (shadow.code if shadow else np.nan)
        return np.select([shaded, values != 0], [SHADOW, CLOUD], CLEAR)

    return warp(
        local(kinds, layer, info=layer.info.class_map(cloud_map.LEGEND), gaps="own"), image.grid
    )


def in_sunlight(image: Raster, clouds: Raster) -> Raster:
    return hide(without_quality_bands(image), clouds, lambda kinds: kinds != CLEAR)


class SceneWater(Operation):
    """Map land and water where a scene is free of cloud and shadow.

    A scene without green and infrared bands gives nodata.
    """

    name = "scene_water"
    title = "Water of a scene"

    threshold: float = Field(default=0, ge=-1, le=1, description="Water lies above this index.")

    def run(self, context: Context, image: Image, clouds: ClassMap) -> ClassMap:
        roles = {band.role for band in image.bands}
        if "green" in roles and roles & {"swir1", "nir"}:
            return WaterMask(threshold=self.threshold).run(context, in_sunlight(image, clouds))
        note = "Water was not mapped where a scene lacks a green and an infrared band."
        info = replace(image.info.class_map(water.LEGEND), notes=(note,))
        return local(lambda block: np.full(block.valid.shape, info.nodata), clouds, info=info)


class UsualWater(Operation):
    """Map where most scenes show water, to fill the gaps in each one's own shore."""

    name = "usual_water"
    title = "Usual land and water"

    def run(self, context: Context, maps: list[ClassMap]) -> ClassMap:
        return context.keep("majority", lambda: vote(maps).select([1]))
