"""Map cloud and its shadow in an image that has no quality band."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from vereda.engine import (
    Array,
    ArrayRaster,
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
from vereda.engine.bands import Role
from vereda.engine.ground import Ground
from vereda.engine.statistics import pixel_sample
from vereda.engine.warp import warp
from vereda.errors import UnsuitableInput
from vereda.prepare import shadows
from vereda.prepare.calibrate import calibrated_if_possible
from vereda.prepare.cloud_tests import Spectrum, acca_cloud, fmask_cloud, maybe_shadow, open_water
from vereda.prepare.euclidean import within

CLEAR, CLOUD, SHADOW = 0, 1, 2
LEGEND = Legend.of(
    [
        LegendClass(code=CLEAR, name="Clear", colour="#009e73"),
        LegendClass(code=CLOUD, name="Cloud", colour="#f5f5f5"),
        LegendClass(code=SHADOW, name="Shadow", colour="#332288"),
    ]
)
# Shadows are matched in memory, so a larger scene is matched on coarser pixels.
_MATCHED_PIXELS = 3072**2
_MAX_BUFFER_PX = 500


class DetectClouds(Operation):
    """Map clouds and their shadows without a quality band.

    Clouds come from spectral tests: the first pass of ACCA (Irish et al. 2006), which needs a
    thermal band, or the potential-cloud tests of Fmask (Zhu and Woodcock 2012). Each cloud is then
    slid away from the sun until it fits dark ground. Bright sand, roofs and surf can pass as cloud.
    Use the result with "Mask by a layer".
    """

    name = "detect_clouds"
    title = "Detect clouds and shadows"

    method: Literal["fmask", "acca"] = Field(
        default="fmask",
        description="ACCA needs a thermal band and finds only cloud cores. Fmask's tests also find "
        "thinner cloud, and mistake more bright ground for it.",
    )
    cloud_buffer_m: float = Field(
        default=150,
        title="Cloud buffer (m)",
        ge=0,
        le=2000,
        description="How far to widen clouds, in metres.",
    )
    shadow_buffer_m: float = Field(
        default=300,
        title="Shadow buffer (m)",
        ge=0,
        le=2000,
        description="How far to widen shadows, in metres.",
    )
    reflectance_scale: float = Field(
        default=1, gt=0, description="Multiplies the values: 0.0001 for reflectance x 10,000."
    )
    bands: dict[Role, int] = Field(
        default={}, description="Band numbers by role, for an image without roles."
    )

    def run(self, context: Context, image: Image) -> ClassMap:
        return context.keep("clouds", lambda: self._detect(image, context))

    def _detect(self, image: Raster, context: Context) -> Raster:
        ground = Ground(image.grid)
        pixel_m = min(ground.pixel_width_m, ground.pixel_height_m)
        halo = math.ceil(max(self.cloud_buffer_m, self.shadow_buffer_m) / pixel_m)
        if halo > _MAX_BUFFER_PX:
            most = _MAX_BUFFER_PX * pixel_m
            raise UnsuitableInput(f"With pixels this small, keep the buffers under {most:.0f} m.")
        tested = self._tested(image, context.stage(0, 0.3))
        shade, note = _find_shadows(tested, context.stage(0.3, 1))

        def widen(kinds: Block, shaded: Block) -> Array:
            cloud = within(kinds.filled(0)[0] == shadows.CLOUD, self.cloud_buffer_m, ground)
            shadow = within(shaded.filled(0)[0] > 0, self.shadow_buffer_m, ground)
            return np.select([cloud, shadow], [CLOUD, SHADOW], CLEAR)

        info = replace(image.info.class_map(LEGEND), notes=(*tested.notes, note))
        return local(widen, tested, shade, info=info, halo=halo)

    def _tested(self, image: Raster, context: Context) -> Raster:
        """Each pixel's kind, as `shadows` numbers them."""
        use_acca = self.method == "acca"
        numbers = {str(role): number for role, number in self.bands.items()}
        roles = [*Spectrum._fields, *(["thermal"] if use_acca else [])]
        chosen = calibrated_if_possible(image.select([numbers.get(role, role) for role in roles]))
        self._check_units(chosen, context)

        def test(block: Block) -> Array:
            values = block.floats()
            spectrum = Spectrum(*values[:6] * self.reflectance_scale)
            cloud = acca_cloud(spectrum, values[6]) if use_acca else fmask_cloud(spectrum)
            found = [cloud, open_water(spectrum), maybe_shadow(spectrum)]
            return np.select(found, [shadows.CLOUD, shadows.UNUSABLE, shadows.DARK], shadows.LIT)

        note = f"Clouds were found by the tests of {'ACCA' if use_acca else 'Fmask'}."
        if chosen.bands[0].units == "surface_reflectance":
            note += " They were made for the top of the atmosphere, and miss more on this image."
        info = replace(image.info.image(["kind"]), dtype=np.dtype("uint8"), notes=(note,))
        return local(test, chosen, info=info)

    def _check_units(self, chosen: Raster, context: Context) -> None:
        """The tests compare with fixed thresholds, and would silently pass anything else."""
        if chosen.bands[0].units == "surface_reflectance" and chosen.bands[0].calibration:
            raise UnsuitableInput(
                "Haze has been subtracted from this image, which hides thin cloud from the tests. "
                "Detect clouds on the scene as it was imported, then mask this image with them."
            )
        probed = chosen.select([4, *range(7, len(chosen.bands) + 1)])
        sample = pixel_sample(probed, context, 10_000)
        sample = sample[:, np.isfinite(sample).all(axis=0)]
        if not sample.size:
            return
        nir, *kelvin = np.percentile(sample, 90, axis=1)
        if not 0.002 < nir * self.reflectance_scale < 2:
            raise UnsuitableInput(
                f"Cloud detection needs reflectance from 0 to 1, and near infrared here is about "
                f"{nir * self.reflectance_scale:.4g}. Import the scene with its metadata, or set "
                "the reflectance scale: 0.0001 for reflectance x 10,000."
            )
        if kelvin and not 180 < kelvin[0] < 360:
            raise UnsuitableInput(
                f"ACCA needs the thermal band in kelvin, and it holds about {kelvin[0]:.4g}. Set "
                "its scale and offset, or use the method fmask."
            )


def _find_shadows(tested: Raster, context: Context) -> tuple[Raster, str]:
    grid, sun = tested.grid, tested.info.acquisition
    if sun.sun_azimuth_deg is None or not sun.sun_elevation_deg or sun.sun_elevation_deg < 0:
        none = ArrayRaster.on(grid, np.broadcast_to(np.uint8(0), (grid.height, grid.width)))
        return none, "Shadows were not looked for. Enter the scene's sun elevation and azimuth."
    coarse = grid.coarser(math.ceil(math.sqrt(grid.window.size / _MATCHED_PIXELS)))
    reduced = warp(tested, coarse)
    ground = np.empty((coarse.height, coarse.width), np.uint8)
    for block in context.map(reduced.read, context.windows(reduced)):
        ground[block.window.slices] = block.filled(shadows.UNUSABLE)[0]
    path = shadows.shadow_path(coarse, sun.sun_elevation_deg, sun.sun_azimuth_deg)
    shaded, height_m = shadows.cast_shadows(ground, *path)
    if not (ground == shadows.CLOUD).any():
        note = "There is no cloud to cast a shadow."
    elif height_m is None:
        note = (
            "No one cloud height fits the dark ground, so clouds that matched no shadow of their "
            "own were given every shadow from a height of 200 m to 3 km."
        )
    else:
        note = f"The shadows fit clouds about {round(height_m, -1):,.0f} m high."
    return warp(ArrayRaster.on(coarse, shaded.view(np.uint8)), grid), note
