"""The files of one simulated study, in any size, and what is made from them."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from tests.support.reference import labelled_sample
from vereda.engine import ArrayRaster, Band, Samples
from vereda.engine.bands import Calibration
from vereda.engine.recipe import Step
from vereda.formats.geotiff import write_geotiff
from vereda.formats.reference_files import save_design
from vereda.formats.sample_exports import write_samples
from vereda.simulate import Landscape, simulate

_WAVELENGTHS_UM = (0.485, 0.56, 0.66, 0.83, 1.65, 2.22)
_CLEAR = 21824  # Landsat Collection 2's quality bits for clear land
_PLOTS_PER_CLASS = 12


def _step(name: str, op: str, params: Any = None, **inputs: str | list[str]) -> tuple[str, Step]:
    return name, Step(id=name, op=op, inputs=inputs, params=params or {})


MADE = dict(
    [
        _step("model", "mlc", image="scene", samples="training"),
        _step("map", "classify", image="scene", model="model"),
        _step("smooth_map", "majority", map="map"),
        _step("segments", "segment", image="scene"),
        _step("attributes", "object_attributes", image="scene", segments="segments"),
        _step("object_model", "tree", image="attributes", samples="training"),
        _step("series", "time_series", images=["date1", "date2", "date3"]),
        _step("signatures", "time_signatures", image="series", samples="training"),
        _step("choice", "auto", image="scene", samples="training"),
        _step("open_map", "start_map", image="scene"),
        _step("clusters", "find_clusters", map="open_map", image="scene"),
        _step("clouds", "scene_clouds", image="date1"),
        _step("water", "scene_water", image="date1", clouds="clouds"),
        _step("features", "scene_features", image="date1", clouds="clouds", water="water"),
        _step("voter", "scene_model", image="features", sites="training"),
    ]
)
"""Inputs that other operations make. They are ready before the clock starts, except tables."""


@dataclass(frozen=True)
class Size:
    side_px: int
    samples: int = 1
    bands: int = 1
    classes: int = 1
    """The last three multiply 72 plots, 6 bands and 6 classes."""


def write_study(folder: Path, size: Size, seed: int) -> dict[str, Path]:
    folder.mkdir()
    made = simulate(size.side_px, seed)
    scene = _with_constants(made.image)
    flags = Band(name="QA", role="quality", flags="landsat_c2")
    quality = np.where(made.truth.values > 0, _CLEAR, 0).astype(np.uint16)
    flagged = np.concatenate([scene.values, quality])
    rasters = {
        "scene": _with_more_bands(scene, size.bands, seed),
        "flagged": ArrayRaster(
            flagged,
            replace(scene.info, bands=(*scene.bands, flags)),
        ),
        "pan": made.pan,
        **{f"date{n}": date for n, date in enumerate(made.stored_dates[2:5], 1)},
    }
    files = {name: folder / f"{name}.tif" for name in rasters}
    for name, raster in rasters.items():
        write_geotiff(raster, files[name])
    for name, samples in zip(("training", "test"), _plots(made, size, seed), strict=True):
        files[name] = folder / f"{name}.gpkg"
        write_samples(samples, files[name])
    files["design"] = folder / "design.json"
    save_design(labelled_sample(made.truth, made.truth, size=400 * size.samples), files["design"])
    return files


def _with_constants(image: ArrayRaster) -> ArrayRaster:
    constants = Calibration(radiance_gain=0.04, radiance_offset=-1, esun=1500)
    bands = tuple(
        band.model_copy(update={"calibration": constants, "wavelength_um": wavelength})
        for band, wavelength in zip(image.bands, _WAVELENGTHS_UM, strict=True)
    )
    sun = {"sun_elevation_deg": 50, "sun_azimuth_deg": 60}
    acquisition = image.info.acquisition.model_copy(update=sun)
    return ArrayRaster(image.values, replace(image.info, bands=bands, acquisition=acquisition))


def _with_more_bands(image: ArrayRaster, times: int, seed: int) -> ArrayRaster:
    random, own = np.random.default_rng(seed), image.values
    copies = [
        (own + random.integers(200, size=own.shape, dtype=own.dtype)) * (own > 0)
        for _ in range(times - 1)
    ]
    added = [
        band.model_copy(update={"name": f"{band.name} {copy}", "role": None})
        for copy in range(2, times + 1)
        for band in image.bands
    ]
    info = replace(image.info, bands=(*image.bands, *added))
    return ArrayRaster(np.concatenate([own, *copies]), info)


def _plots(made: Landscape, size: Size, seed: int) -> list[Samples]:
    """Training and test squares of 6 x 6 pixels, labelled by their centres."""
    grid, legend, random = made.image.grid, made.training.legend, np.random.default_rng(seed)
    centres, parts = made.truth.values[0, 4::8, 4::8][:-1, :-1], ([], [])
    for entry in legend.classes:
        cells = random.permutation(np.argwhere(centres == entry.code))
        for number, cell in enumerate(8 * cells[: 2 * _PLOTS_PER_CLASS * size.samples]):
            x, y = grid.to_ground(cell[1] + np.array([1, 7]), cell[0] + np.array([7, 1]))
            kind = number // 2 % size.classes
            name = f"{entry.name} {kind}" if kind else entry.name
            parts[number % 2].append((shapely.box(x[0], y[0], x[1], y[1]), name))
    training, test = (
        Samples.labelled(*zip(*part, strict=True), grid.crs, legend) for part in parts
    )
    return training, test
