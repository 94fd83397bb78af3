"""The examples in the docs run as they are written."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.data import REPOSITORY
from tests.support.programs import require


def blocks(page, language):
    text = (REPOSITORY / "docs" / page).read_text()
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def shell(script, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | variables | {"PATH": path}
    return subprocess.check_output(["sh", "-ec", script], env=environment, text=True)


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
