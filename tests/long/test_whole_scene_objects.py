"""Segmenting a whole Sentinel-2 tile, and measuring its patches, each stay under 4 GB."""

import json
import os
import shutil
import subprocess

import numpy as np
import pytest
import rasterio

from tests.support.servers import VEREDA
from vereda.classify.apply import classify
from vereda.classify.mlc import MaximumLikelihood
from vereda.engine import Context
from vereda.simulate import simulate

SIDE = 10_980
MOST_BYTES = 4e9


@pytest.fixture
def folder(tmp_path):
    yield tmp_path
    shutil.rmtree(tmp_path)


def write_repeated(values, grid, nodata, path):
    count, rows, columns = values.shape
    strip = np.tile(values, (1, 1, SIDE // columns + 1))[:, :, :SIDE]
    profile = {"crs": grid.crs, "transform": grid.transform, "nodata": nodata, "tiled": True}
    with rasterio.open(
        path, "w", "GTiff", SIDE, SIDE, count, dtype=values.dtype, **profile
    ) as file:
        for row in range(0, SIDE, rows):
            height = min(rows, SIDE - row)
            file.write(strip[:, :height], window=((row, row + height), (0, SIDE)))


def peak_bytes(op, port, folder):
    """Of `vereda run`, from the file in.tif to the file out/made.tif."""
    recipe = {"steps": [{"id": "made", "op": op, "inputs": {port: "given"}}], "outputs": ["made"]}
    (folder / "recipe.json").write_text(json.dumps(recipe))
    command = [*VEREDA, "run", "recipe.json", "--input", "given=in.tif", "-o", "out"]
    # Each thread holds a few tiles, so the bound is for a stated number of them.
    environment = os.environ | {"VEREDA_THREADS": "2"}
    with subprocess.Popen(command, cwd=folder, env=environment) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    with rasterio.open(folder / "out" / "made.tif") as file:
        assert file.shape == (SIDE, SIDE)
        assert len(np.unique(file.read(1, window=((SIDE - 500, SIDE),) * 2))) > 20
    print(f"{op}: {usage.ru_maxrss * 1024 / 1e9:.2f} GB, {usage.ru_utime:.0f} processor seconds")
    return usage.ru_maxrss * 1024


def test_ten_bands_are_segmented_in_under_four_gigabytes(folder):
    small = simulate().image
    noise = np.random.default_rng(0).integers(0, 200, small.values[:4].shape, dtype=np.uint16)
    ten = np.concatenate([small.values, (small.values[:4] + noise) * (small.values[0] > 0)])[:10]
    write_repeated(ten, small.grid, 0, folder / "in.tif")
    assert peak_bytes("segment", "image", folder) < MOST_BYTES


def test_a_speckled_map_s_patches_are_measured_in_under_four_gigabytes(folder):
    made = simulate()
    classes = classify(made.image, MaximumLikelihood().run(Context(), made.image, made.training))
    nodata = classes.info.nodata
    write_repeated(classes.read().filled(nodata), classes.grid, nodata, folder / "in.tif")
    assert peak_bytes("patch_metrics", "map", folder) < MOST_BYTES
