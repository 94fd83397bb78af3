import re
import subprocess

import pytest

from tests.support.data import REPOSITORY
from tests.support.servers import VEREDA
from vereda.engine import align, legend, recipe, reference
from vereda.formats import archives, guard
from vereda_server import fields, middleware
from vereda_server.archives import contents
from vereda_server.jobs import submit
from vereda_server.samples import schemas
from vereda_server.settings import Settings

PAGE = (REPOSITORY / "docs" / "deployment.md").read_text()


def test_every_setting_is_listed_with_its_default():
    listed = dict(re.findall(r"^\| `VEREDA_(\w+)` \| `?(.*?)`? \|", PAGE, re.MULTILINE))
    assert listed.keys() == {name.upper() for name in Settings.model_fields} | {"THREADS"}
    for name, field in Settings.model_fields.items():
        if isinstance(field.default, int | float | str) and field.default != "":
            assert listed[name.upper()] == str(field.default).lower(), name


@pytest.mark.parametrize(
    ("row", "limits"),
    [
        ("A request's body", [middleware.MAX_BODY_BYTES // 10**6]),
        ("An image", [align.MAX_PIXELS, guard.MAX_BANDS, guard.MAX_STORED_BYTES // 10**9]),
        ("A zip", [archives.MAX_FILES, archives.MAX_UNPACKED_BYTES // 10**9]),
        ("A project's archive", [contents.MAX_ROWS, contents.MAX_AUTHORS]),
        ("Samples in one batch", [schemas.MAX_EDITS]),
        ("Vertices", [fields.MAX_VERTICES]),
        ("Classes", [legend.MAX_CLASSES, legend.MAX_CODE]),
        ("Points", [reference.MAX_POINTS]),
        ("Steps", [recipe.MAX_STEPS]),
        ("A user's unfinished jobs", [submit.MAX_ACTIVE_JOBS]),
    ],
)
def test_the_limits_are_those_of_the_code(row, limits):
    (line,) = re.findall(rf"^\| {row}.*", PAGE, re.MULTILINE)
    assert {f"{limit:,}" for limit in limits} <= set(re.findall(r"\d+(?:,\d+)*", line))


def test_the_images_command_exists():
    (words,) = re.findall(r'^CMD \["vereda", (.*)\]', (REPOSITORY / "Dockerfile").read_text(), re.M)
    subprocess.run([*VEREDA, *re.findall(r'"(.*?)"', words), "--help"], check=True)
