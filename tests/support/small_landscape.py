"""Import `landscape_files` from here where a test needs a scene, but not its pixels."""

from types import SimpleNamespace

import pytest

from vereda.simulate import simulate


@pytest.fixture(scope="module")
def landscape_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small-landscape")
    simulate(side_px=128).save(folder)
    return SimpleNamespace(image=folder / "image.tif", training=folder / "training.gpkg")
