import os
from types import SimpleNamespace

import pytest
from hypothesis import settings

from tests.support import servers
from vereda.formats.ogr import restrict_drivers
from vereda.simulate import simulate

restrict_drivers()  # the API tests run the server's code in this process
os.environ["VEREDA_WORKER_NICENESS"] = "0"  # on a busy machine, a worker that yields never ends
os.environ["VEREDA_WARM_UP"] = "false"
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def landscape_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("landscape")
    simulate().save(folder)
    return SimpleNamespace(
        image=folder / "image.tif",
        truth=folder / "truth.tif",
        training=folder / "training.gpkg",
        test=folder / "test.gpkg",
    )


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The embedded deployment, with the simulated example."""
    with servers.vereda_server(tmp_path_factory.mktemp("server"), "--demo") as started:
        yield started


@pytest.fixture(scope="session")
def new_postgis_database():
    with servers.postgis() as new_database:
        yield new_database
