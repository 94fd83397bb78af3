"""A classification and someone drawing, for faults to strike."""

import shutil
import subprocess
import threading
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import httpx2
import pytest
import rasterio

from tests.support.deployments import PATIENCE_S
from tests.support.programs import eventually


def gated(deployment):
    """Let `Study.half_way` hold its jobs. Call it before the deployment starts."""
    deployment.settings["PYTHONPATH"] = Path(__file__).with_name("gate")
    deployment.settings["TEST_GATE"] = deployment.folder / "gate"
    return deployment


class Study:
    """A new project with a wide scene and training samples."""

    def __init__(self, deployment, image, training):
        self.project = deployment.client.create_project("Faults")
        self.scene = self.project.add_scene(image)
        self.project.add_samples(training)
        self.http = deployment.http(f"projects/{self.project.id}/")
        self.folder = deployment.data / "projects" / str(self.project.id)
        self._gate = deployment.folder / "gate"
        self.sample = self.get("samples")["items"][0]
        self.spare_set = self.post("sample-sets", {"name": "Spare", "purpose": "test"})["id"]

    def get(self, path, **query):
        return self.http.get(path, params=query).raise_for_status().json()

    def post(self, path, body=None):
        return self.http.post(path, json=body).raise_for_status().json()

    def classification(self):
        return {"scene_id": self.scene.id, "params": {"trees": 10}}

    def classify(self):
        return self.post("classifications", self.classification())["id"]

    @contextmanager
    def half_way(self):
        """A job that is writing its map, and cannot finish before the block ends."""
        reached = self._gate.with_suffix(".reached")
        reached.unlink(missing_ok=True)
        self._gate.touch()
        try:
            job_id = self.classify()
            eventually(reached.exists, PATIENCE_S)
            assert self.get("results")["items"] == []
            yield job_id
            assert not list(self.folder.glob("store/*.tif"))
        finally:
            self._gate.unlink()

    def ended(self, job_id):
        eventually(lambda: self.get(f"jobs/{job_id}", wait=5)["finished_at"], PATIENCE_S)
        return self.get(f"jobs/{job_id}")

    def map_of(self, job_id):
        """Its pixels, once the job has succeeded with one map and one table."""
        job = self.ended(job_id)
        assert job["state"] == "succeeded", job["error"]
        assert [result["kind"] for result in job["results"]] == ["map", "table"]
        with rasterio.open(self.folder / "store" / f"{job['results'][0]['key']}.tif") as file:
            return file.read(1)

    @contextmanager
    def drawing(self):
        """Save samples all through the block. Each one acknowledged must be there after."""
        stop, acknowledged, statuses = threading.Event(), {}, set()
        body = {"geometry": self.sample["geometry"], "set_id": self.spare_set}
        body["class_id"] = self.sample["properties"]["class_id"]

        def draw():
            for number in count():
                try:
                    answer = self.http.post("samples", json=body | {"name": str(number)})
                except httpx2.TransportError:
                    pass
                else:
                    statuses.add(answer.status_code)
                    if answer.is_success:
                        acknowledged[answer.json()["id"]] = str(number)
                if stop.wait(0.5):
                    return

        thread = threading.Thread(target=draw)
        thread.start()
        try:
            eventually(lambda: acknowledged)
            yield
            so_far = len(acknowledged)
            eventually(lambda: len(acknowledged) > so_far)
        finally:
            stop.set()
            thread.join()
        stored = self.get("samples", set_id=self.spare_set, limit=10_000)["items"]
        assert (
            acknowledged.items() <= {one["id"]: one["properties"]["name"] for one in stored}.items()
        )
        assert statuses <= {201, 503, 507}


@contextmanager
def small_disk(folder, megabytes):
    """A file system of its own in memory, so that filling it harms nothing else."""
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("only root may mount a tmpfs")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk, spare_bytes):
    assert disk.is_mount()
    ballast = disk / "ballast"
    try:
        with ballast.open("wb", buffering=0) as file, suppress(OSError):
            while shutil.disk_usage(disk).free > spare_bytes:
                file.write(bytes(min(2**20, shutil.disk_usage(disk).free - spare_bytes)))
        yield
    finally:
        ballast.unlink()
