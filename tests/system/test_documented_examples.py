"""The examples in the docs run as they are written."""

import shutil
from pathlib import Path

import pytest

from tests.support.data import REPOSITORY
from tests.support.documents import blocks, shell
from tests.support.programs import require
from vereda.client import Client


@pytest.fixture(autouse=True)
def users_folder(landscape_files, tmp_path, monkeypatch):
    shutil.copy(landscape_files.image, tmp_path / "image.tif")
    shutil.copy(landscape_files.training, tmp_path / "train.gpkg")
    shutil.copy(landscape_files.test, tmp_path / "test.gpkg")
    monkeypatch.chdir(tmp_path)


def test_the_python_examples(server, capsys):
    for page in ("api.md", "command-line.md"):
        exec(blocks(page, "python")[0], {"url": server.url, "token": server.token})
    on_the_server, in_the_notebook = map(float, capsys.readouterr().out.split())
    assert on_the_server == in_the_notebook > 0.8


def test_the_example_of_calling_routes(server, capsys):
    exec(
        blocks("api.md", "python")[1], {"Client": Client, "url": server.url, "token": server.token}
    )
    assert capsys.readouterr().out == "1\n"


def test_the_curl_example(server):
    require("curl"), require("jq")
    printed = shell(blocks("api.md", "sh")[0], URL=server.url, TOKEN=server.token)
    assert '"basis": "cross_validated"' in printed
    assert Path("map.zip").read_bytes().startswith(b"PK")


def test_the_recipe_example():
    Path("recipe.json").write_text(blocks("command-line.md", "json")[0])
    assert shell(blocks("command-line.md", "sh")[1]).split() == [
        "results/map.tif",
        "results/accuracy.json",
    ]


def test_the_generated_reference_is_current():
    printed = shell(f"python '{REPOSITORY}/scripts/operation_reference.py'")
    assert printed == (REPOSITORY / "docs" / "operations.md").read_text(), "run `make generated`"
