"""The examples of `--help` and of the manual's pages on methods run as they are written."""

import inspect
import os
import pty
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.data import REPOSITORY
from tests.support.documents import blocks, shell
from tests.support.users_files import label_points, write_users_files
from vereda.cli import _COMMANDS
from vereda.client import Client
from vereda.formats.images import open_image
from vereda.formats.vectors import read_samples

STUDIES = (
    "amazon-experiments",
    "cloudy-scenes",
    "objects-and-seasons",
    "two-stages",
    "urban-rural",
)
WORKFLOWS = [f"workflows/{name}.md" for name in ("README", *STUDIES)]
QUICK = {"templates", "operations"}


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    return folder, write_users_files(folder)


@pytest.fixture(autouse=True)
def landscape(originals, tmp_path, monkeypatch):
    shutil.copytree(originals[0], tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return originals[1]


def in_terminal(script):
    """What a terminal would be sent."""
    screen, terminal = pty.openpty()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "TERM": "xterm"}
    shown = b""
    with subprocess.Popen(
        ["sh", "-ec", script], stdout=terminal, stderr=terminal, env=environment
    ) as process:
        os.close(terminal)
        with suppress(OSError):  # how Linux says that the other end has closed
            while part := os.read(screen, 1 << 16):
                shown += part
    os.close(screen)
    assert process.returncode == 0, shown.decode()
    return shown.decode()


@pytest.mark.parametrize("command", _COMMANDS)
def test_the_examples_in_help_run_and_show_progress(command, landscape):
    if command == "assess":
        shell("vereda design map.tif --size 400 -o points.gpkg")
        label_points(Path("points.gpkg"), landscape.truth)
    examples = re.split(r"Examples?:", inspect.getdoc(_COMMANDS[command]))[1]
    assert f"vereda {command} " in examples
    assert ("━" in in_terminal(examples)) == (command not in QUICK)


@pytest.mark.parametrize(
    "page",
    [
        *("change.md", "classifiers.md", "compare.md", "fusion.md", "guided-mapping.md"),
        *("patterns.md", "reference-samples.md", "reports.md", "sample-files.md", "time-series.md"),
        *("command-line.md", *WORKFLOWS),
    ],
)
def test_the_commands_of_a_page(page, landscape):
    text = (REPOSITORY / "docs" / page).read_text()
    for recipe in blocks(page, "json")[:1]:
        Path(re.search(r"vereda run (\w+\.json)", text)[1]).write_text(recipe)
    # A Level-1 product cannot be simulated, so the scene stands in for it.
    text = text.replace("\\\n", "").replace("LT05_MTL.txt", "scene.tif")
    lines = re.findall(r"^vereda .*", text, re.MULTILINE)
    lines += re.findall(r"`(vereda run \w+\.json --input[^`]*)`", text)
    assert lines
    for line in lines:
        shell(line)
        if line.startswith("vereda design") and "-o points.gpkg" in line:
            label_points(Path("points.gpkg"), landscape.truth)


@pytest.mark.parametrize(
    "page",
    [
        *("change.md", "classifiers.md", "compare.md", "errors.md", "features.md"),
        *("guided-mapping.md", "live-preview.md", "objects.md", "reference-samples.md"),
        *("reports.md", "sample-files.md", *WORKFLOWS),
    ],
)
def test_the_python_of_a_page(page, server, landscape):
    project, other = (Client(server.url, server.token).create_project(name) for name in "AB")
    for one in (project, other):
        one.add_samples("train.gpkg")
    if page == "classifiers.md":  # it uses one scene in both
        other = project
    scene = project.add_scene("scene.tif")
    result = project.classify(scene, "forest", trees=5)
    result.assess("test.gpkg")
    scenes = [project.add_scene(f"2020-0{month}.tif") for month in (1, 3, 5)]
    other_scene, other_result = other.add_scene("scene.tif"), project.classify(scene, "tree")

    def label(sample):
        """Any classes will do, since only the calls are checked."""
        codes = [entry["code"] for entry in sample.classes]
        for point in sample.points():
            sample.label(point["number"], codes[point["number"] % len(codes)])
        sample.download("points.csv", revealed=True)

    known = {
        **{"project": project, "other": other, "scenes": scenes, "label": label},
        **dict.fromkeys(("scene", "june", "july", "later_scene"), scene),
        **dict.fromkeys(("result", "class_map", "map_1986"), result),
        **dict.fromkeys(("other_result", "map_2001"), other_result),
        **{"other_scene": other_scene, "elevation": project.add_scene("dem.tif")},
        **{"image": open_image([Path("scene.tif")]), "training": read_samples(Path("train.gpkg"))},
        "zones": project.add_zones("districts.gpkg"),
    }
    examples = blocks(page, "python")
    assert examples
    for example in examples:
        code = re.sub(r"(?m)^# (\.\.\. label|Fill in).*", "label(sample)", example)
        exec(code, known)
