"""A whole Sentinel-2 tile goes through the server in bounded memory."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import rasterio

from tests.support import servers
from vereda.client import Client
from vereda.simulate import simulate

SIDE = 10_980


def peak_mb(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def test_a_full_scene_imports_and_classifies_in_under_a_gigabyte(landscape_files, tmp_path):
    small, path = simulate().image, tmp_path / "tile.tif"
    noise = np.random.default_rng(0).integers(0, 200, (4, 640, 640), dtype=np.uint16)
    ten = np.concatenate([small.values, (small.values[:4] + noise) * (small.values[0] > 0)])
    strip = np.tile(ten, (1, 1, 18))[:, :, :SIDE]
    place = {"crs": small.grid.crs, "transform": small.grid.transform}
    with rasterio.open(
        path, "w", "GTiff", SIDE, SIDE, 10, dtype="uint16", nodata=0, **place
    ) as file:
        for row in range(0, SIDE, 640):
            height = min(640, SIDE - row)
            file.write(strip[:, :height], window=((row, row + height), (0, SIDE)))

    # Each thread holds a few blocks, so the bound is for a stated number of them.
    with servers.vereda_server(tmp_path, environment={"VEREDA_THREADS": 2}) as server:
        project = Client(server.url, server.token).create_project("Large")
        scene = project.add_scene(path)
        project.add_samples(landscape_files.training)
        for method in ("mlc", "forest"):
            hectares = project.classify(scene, method).areas().total_ha
            assert hectares == pytest.approx(SIDE**2 * 0.09, rel=0.02)
        peaks = [peak_mb(pid) for pid in (server.process.pid, *servers.children(server.process))]
    shutil.rmtree(tmp_path)
    print("Peak MB of the API and its workers:", peaks)
    assert max(peaks) < 1000
