"""Real processes fail in the middle of real jobs, while someone draws.

Each time no acknowledged sample is lost, no partial result shows, and the job ends once: with the
pixels that one undisturbed worker gives, or with its reason.
"""

import re
import resource
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx2
import numpy as np
import pytest

from tests.support.deployments import PATIENCE_S, Embedded, Team
from tests.support.faults import Study, filled, gated, small_disk
from tests.support.programs import eventually, free_port
from tests.support.tiles import middle_tile
from tests.support.wide_scene import write_wide_scene
from vereda_server.jobs.broker import Broker


@pytest.fixture(scope="module")
def files(tmp_path_factory, landscape_files):
    image = write_wide_scene(tmp_path_factory.mktemp("wide") / "wide.tif")
    return image, landscape_files.training


@pytest.fixture(scope="module")
def embedded(tmp_path_factory):
    with gated(Embedded(tmp_path_factory.mktemp("embedded"), threads=1)) as started:
        yield started


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    settings = {"threads": 1, "lease_seconds": 10, "split_seconds": 0}
    with gated(Team(tmp_path_factory.mktemp("team"), **settings)) as started:
        started.add_workers(2)
        yield started


@pytest.fixture(params=["embedded", "team"])
def deployment(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def expected(embedded, files):
    study = Study(embedded, *files)
    return study.map_of(study.classify())


def test_workers_are_killed(deployment, files, expected):
    study = Study(deployment, *files)
    with study.drawing():
        with study.half_way() as job_id:
            deployment.replace_workers()
        np.testing.assert_array_equal(study.map_of(job_id), expected)
    eventually(lambda: not list(study.folder.glob("scratch/job-*")), PATIENCE_S)


def test_a_cancelled_job_leaves_nothing(deployment, files):
    study = Study(deployment, *files)
    with study.half_way() as job_id:
        assert study.post(f"jobs/{job_id}/cancel")["state"] == "cancelled"
    eventually(lambda: deployment.logged(f"job={job_id} .*outcome=stopped"), PATIENCE_S)
    eventually(lambda: not [*study.folder.glob("store/.*"), *study.folder.glob("scratch/*")])
    assert (study.ended(job_id)["state"], study.get("results")["items"]) == ("cancelled", [])


def test_the_api_is_killed_in_the_middle_of_an_upload(deployment, files, expected):
    study, content = Study(deployment, *files), files[0].read_bytes()
    upload_id = study.post("uploads", {"filename": "again.tif", "size": len(content)})["id"]
    address, stored = f"uploads/{upload_id}", study.folder / "uploads" / str(upload_id)

    def cut_short():
        yield content[: len(content) // 2]
        eventually(lambda: stored.stat().st_size)
        deployment.kill_api()
        yield content[len(content) // 2 :]

    with study.drawing():
        with study.half_way() as job_id, pytest.raises(httpx2.TransportError):
            study.http.put(address, content=cut_short())
        deployment.restart_api()
        assert study.http.post("scenes", json={"upload_ids": [upload_id]}).status_code == 409
        sent = study.get(address)["received"]
        assert 0 < sent < len(content)
        study.http.put(address, params={"offset": sent}, content=content[sent:]).raise_for_status()
        assert stored.read_bytes() == content
        np.testing.assert_array_equal(study.map_of(job_id), expected)


def test_redis_comes_back_empty(team, files, expected):
    study = Study(team, *files)
    quick = {"scene_id": study.scene.id, "method": "mlc"}
    with study.drawing():
        with ExitStack() as outage:
            with study.half_way() as job_id:
                outage.enter_context(team.redis_outage())
            assert team.http().get("ready").json()["broker"] is False
            np.testing.assert_array_equal(study.map_of(job_id), expected)
            unheard = study.post("classifications", quick)["id"]
        study.map_of(unheard)


def test_postgresql_crashes(team, files, expected):
    study = Study(team, *files)
    with study.drawing():
        with ExitStack() as outage:
            with study.half_way() as job_id:
                outage.enter_context(team.postgres.outage())
            assert study.http.get(f"jobs/{job_id}").status_code == 503
            assert [team.http().get(path).status_code for path in ("health", "ready")] == [200, 503]
            # Long enough for a worker to finish a part and be unable to say so.
            eventually(lambda: team.logged("The database is not answering"), PATIENCE_S)
        np.testing.assert_array_equal(study.map_of(job_id), expected)


def test_messages_come_twice(deployment, files, landscape_files):
    study = Study(deployment, *files)
    embedded_queue = f"sqla+sqlite:///{deployment.data / 'queue.sqlite'}"
    broker = Broker(deployment.settings.get("VEREDA_BROKER_URL", embedded_queue))
    upload_id = study.project._api.upload(landscape_files.test)
    job_id = study.post(f"sample-sets/{study.spare_set}/imports", {"upload_ids": [upload_id]})["id"]
    for _ in range(3):
        broker.send(job_id, "long")
    imported = study.ended(job_id)["outcome"]["imported"]
    broker.send(job_id, "long")
    study.project.add_scene(landscape_files.image)  # by its end, the last message has been taken
    assert study.get("samples", set_id=study.spare_set)["total"] == imported > 0


@pytest.mark.parametrize("kind", [Embedded, Team])
def test_the_disk_fills(kind, files, expected, tmp_path):
    with small_disk(tmp_path / "data", 400) as disk, gated(kind(tmp_path, threads=1)) as deployment:
        if kind is Team:
            deployment.add_workers(1)
        study = Study(deployment, *files)
        upload_id = study.post("uploads", {"filename": "more.tif", "size": 10**5})["id"]
        with study.drawing():
            with ExitStack() as full:
                with study.half_way() as job_id:
                    full.enter_context(filled(disk, spare_bytes=0))
                    refusal = study.http.put(f"uploads/{upload_id}", content=bytes(10**5))
                    assert (refusal.status_code, "disk" in refusal.text) == (507, True)
                gave_up = f"job={job_id} .*outcome=failed|The database is not answering"
                eventually(lambda: deployment.logged(gave_up), PATIENCE_S)
                assert study.get("results")["items"] == []
                assert not [*study.folder.glob("store/*.tif"), *study.folder.glob("store/.*")]
            # SQLite may have had no room to record the failure. The lease then brings the job back.
            if deployment.logged("outcome=failed"):
                assert "disk" in study.ended(job_id)["error"]
                job_id = study.classify()
        np.testing.assert_array_equal(study.map_of(job_id), expected)


def limit_memory(deployment, spare_kb):
    for pid in deployment.long_workers():
        held_kb = int(re.findall(r"VmData:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0])
        allowed = (held_kb + spare_kb) * 1024
        resource.prlimit(pid, resource.RLIMIT_DATA, (allowed, resource.RLIM_INFINITY))


def test_a_worker_cannot_start_a_thread(embedded, files, expected):
    study = Study(embedded, *files)
    study.map_of(study.classify())
    stuck = embedded.long_workers()
    limit_memory(embedded, 0)  # a thread gets the stack of an earlier one, and then nothing more
    np.testing.assert_array_equal(study.map_of(study.classify()), expected)
    assert embedded.logged("too little memory to start a thread")
    assert embedded.long_workers() != stuck


def test_a_job_runs_out_of_memory(deployment, files):
    study = Study(deployment, *files)
    steps = [{"id": "deep", "op": "stack", "inputs": {"images": ["scene"] * 100}}]
    body = {"recipe": {"steps": steps, "outputs": ["deep"]}}
    body["inputs"] = {"scene": {"scene_id": study.scene.id}}
    study.map_of(study.classify())  # so that the workers have loaded their libraries
    limit_memory(deployment, 40_000)  # enough for a thread, but not for a block of 600 bands
    with study.drawing():
        job = study.ended(study.post("jobs", body)["id"])
    assert (job["state"], job["results"]) == ("failed", [])
    assert "memory" in job["error"]
    for pid in deployment.long_workers():
        resource.prlimit(pid, resource.RLIMIT_DATA, (resource.RLIM_INFINITY,) * 2)
    study.map_of(study.classify())


def test_two_api_processes_act_as_one(team, files):
    study, port = Study(team, *files), free_port()
    second_process = team.add_api(port)
    first, second = study.http, team.http(f"projects/{study.project.id}/", port)

    def submit(http):
        key = {"Idempotency-Key": "once"}
        return http.post("classifications", json=study.classification(), headers=key).json()["id"]

    def rename(http):
        change = {"revision": 1, "name": str(http.base_url)}
        return http.patch(f"samples/{study.sample['id']}", json=change).status_code

    with ThreadPoolExecutor(2) as pool:
        (job_id,) = set(pool.map(submit, [first, second]))
        assert sorted(pool.map(rename, [first, second])) == [200, 409]
    study.map_of(job_id)

    tilejson = study.get(f"layers/{study.ended(job_id)['results'][0]['layer']}/tilejson")
    tile = tilejson["tiles"][0].format(**middle_tile(tilejson))
    signed = [httpx2.get(tile.replace(f":{team.port}/", f":{at}/")) for at in (team.port, port)]
    assert signed[0].raise_for_status().content == signed[1].content
    second_process.kill()
