"""The API in this process, on both databases. Jobs run as they are sent, with no broker."""

import pytest

from tests.support.api import Caller
from vereda_server.app import create_app
from vereda_server.database.migrate import migrate
from vereda_server.settings import Settings
from vereda_server.site import Site
from vereda_worker.execute import execute


@pytest.fixture(scope="session", params=["sqlite", "postgis"])
def app(request, tmp_path_factory):
    url = request.getfixturevalue("new_postgis_database")() if request.param == "postgis" else ""
    site = Site(Settings(data_dir=tmp_path_factory.mktemp("site"), database_url=url))
    migrate(site.engine)
    site.broker.prepare()
    site.broker.send = lambda job_id, queue: execute(site, job_id, "test")
    yield create_app(site)
    site.engine.dispose()


@pytest.fixture
def site(app):
    return app.state.site


@pytest.fixture
def user(app):
    return Caller.new_user(app)


@pytest.fixture
def project(user):
    """An empty project. Its calls take paths that count from the project."""
    return user.new_project()


@pytest.fixture
def stocked(project, landscape_files):
    """A project with the simulated scene, as `scene`, and its training samples."""
    project.scene = project.add_scene(landscape_files.image)
    project.add_samples(landscape_files.training)
    return project
