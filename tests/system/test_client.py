"""The main job from Python, against `vereda serve` with its own workers."""

import subprocess

import httpx2
import numpy as np
import pytest
import rasterio

from tests.support.servers import VEREDA
from tests.support.tiles import middle_tile, picture
from vereda.client import Client, JobFailed, ServerError


def test_the_main_job(server, landscape_files, tmp_path):
    command = [*VEREDA, "token", "analyst", "--data", server.data]
    token = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    project = Client(server.url, token).create_project("Altamira")
    scene = project.add_scene(landscape_files.image)
    project.add_samples(landscape_files.training, field="class")
    live = project.preview(scene, method="forest")
    result = project.classify(scene, method="forest")

    assert result.assess().basis == "cross_validated"
    accuracy = result.assess(landscape_files.test, field="class")
    assert (accuracy.basis, accuracy.pixel_count) == ("held_out", 72 * 36)
    assert 0.8 < accuracy.overall_accuracy < 1

    with rasterio.open(result.download(tmp_path / "map.tif")) as downloaded:
        counts = np.bincount(downloaded.read(1).ravel())[1:].tolist()
    assert [entry.pixels for entry in result.areas().classes] == counts
    assert (tmp_path / "map.qml").exists()

    # A signed address needs no header, and a preview shows what the finished map does.
    place = middle_tile(result.tilejson())
    tiles = [picture(httpx2.get(made.tiles.format(**place)).content) for made in (live, result)]
    np.testing.assert_array_equal(*tiles)
    assert token.strip() not in live.tiles


def test_the_demo_is_waiting_and_shows_in_a_notebook(server):
    (demo,) = [p for p in Client(server.url, server.token).projects() if "Simulated" in p.name]
    page = demo.classify(demo.scenes()[0], method="mlc").map().get_root().render()
    assert "Regrowth" in page
    assert "https://" not in page


def test_refusals_reach_python(server, tmp_path):
    with pytest.raises(ServerError, match="valid API token"):
        Client(server.url, "wrong").projects()
    (tmp_path / "notes.tif").write_text("not an image")
    with pytest.raises(JobFailed, match=r"notes\.tif"):
        Client(server.url, server.token).create_project("Bad").add_scene(tmp_path / "notes.tif")
