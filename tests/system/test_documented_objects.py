import shutil
from pathlib import Path

import pyogrio

from tests.support.documents import blocks, shell


def test_the_command_line_classifies_and_exports_objects(landscape_files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(landscape_files.image, "image.tif")
    shutil.copy(landscape_files.training, "train.gpkg")
    Path("objects.json").write_text(blocks("objects.md", "json")[0])
    shell(blocks("objects.md", "sh")[0])
    written = pyogrio.read_info("objects.gpkg")
    assert written["features"] > 100
    assert {"class", "brightness", "area_m2"} <= set(written["fields"])
