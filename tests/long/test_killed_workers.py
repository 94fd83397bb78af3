"""Real workers are killed and cancelled in the middle of real jobs, on both brokers."""

import os
import signal
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
import rasterio

from tests.support import servers
from tests.support.programs import eventually
from tests.support.rasters import write_tiff
from vereda.client import Client
from vereda.simulate import simulate


@pytest.fixture(scope="module")
def large_image(tmp_path_factory):
    image = simulate().image
    path = tmp_path_factory.mktemp("large") / "large.tif"
    return write_tiff(path, np.tile(image.values, (1, 6, 6)), image.grid, nodata=0, tiled=True)


@pytest.fixture(params=["embedded", "redis"])
def deployment(request, tmp_path):
    """A server with `kill_worker`, after which a new worker starts."""
    with ExitStack() as stack:
        if request.param == "embedded":
            server = stack.enter_context(servers.vereda_server(tmp_path))
            server.kill_worker = lambda: os.kill(long_worker_of(server.process), signal.SIGKILL)
            yield server
            return
        settings = {
            "VEREDA_DATABASE_URL": request.getfixturevalue("new_postgis_database")(),
            "VEREDA_BROKER_URL": stack.enter_context(servers.redis(tmp_path)),
            "VEREDA_LEASE_SECONDS": 8,
        }
        server = stack.enter_context(servers.vereda_server(tmp_path, environment=settings))
        command, workers = [*servers.VEREDA, "worker", "--data", server.data], []

        def replace_worker():
            for worker in workers:
                worker.kill()
            workers.append(
                stack.enter_context(servers.running(command, tmp_path / "log", settings))
            )

        replace_worker()
        server.kill_worker = replace_worker
        yield server


def long_worker_of(parent):
    children = servers.children(parent)
    return next(
        pid for pid in children if b"embedded-long" in Path(f"/proc/{pid}/cmdline").read_bytes()
    )


def test_a_killed_worker_loses_no_job_and_a_cancelled_job_leaves_nothing(
    deployment, large_image, landscape_files, tmp_path
):
    client = Client(deployment.url, deployment.token)
    project = client.create_project("Faults")
    api = client.connection.under(f"projects/{project.id}")
    scene = project.add_scene(large_image)
    project.add_samples(landscape_files.training)

    def half_written(seed):
        body = {"scene_id": scene.id, "params": {"trees": 300, "seed": seed}}
        path = f"jobs/{api.send('POST', 'classifications', body)['id']}"
        eventually(
            lambda: api.get(path)["message"] == "Classify" and api.get(path)["progress"] > 0.4
        )
        return path

    job = half_written(seed=1)
    deployment.kill_worker()
    assert project.results() == []
    assert not list(deployment.data.glob("projects/*/store/*.tif"))
    eventually(lambda: api.get(job, wait=5)["state"] == "succeeded", 180)
    made, _ = project.results()
    with (
        rasterio.open(made.download(tmp_path / "map.tif")) as found,
        rasterio.open(large_image) as image,
    ):
        np.testing.assert_array_equal(found.read(1) > 0, image.read(1) > 0)

    job = half_written(seed=2)
    partial = set(deployment.data.glob("projects/*/store/.*"))
    assert api.send("POST", f"{job}/cancel")["state"] == "cancelled"
    eventually(lambda: set(deployment.data.glob("projects/*/store/.*")) < partial)
    assert (api.get(job)["state"], len(project.results())) == ("cancelled", 2)
    assert len(list(deployment.data.glob("projects/*/store/*.tif"))) == 1
