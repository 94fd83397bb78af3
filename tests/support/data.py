"""Real labelled imagery, which is not part of the repository."""

import os
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]
DATA = Path(os.environ.get("VEREDA_TEST_DATA", REPOSITORY.parent / "shared" / "data"))


def real_data(name):
    """The folder of one data set. Skips the test where it is absent."""
    if not (DATA / name).is_dir():
        pytest.skip(f"the data set {name} is absent; set VEREDA_TEST_DATA to the folder holding it")
    return DATA / name
