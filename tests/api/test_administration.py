import os
from datetime import timedelta

import pytest
from sqlalchemy import delete

from tests.support.api import Caller
from tests.support.small_landscape import landscape_files  # noqa: F401
from tests.support.tiles import middle_tile
from vereda_server.database.types import now
from vereda_server.models.jobs import Worker
from vereda_server.storage import cleanup
from vereda_worker.execute import execute


@pytest.fixture
def admin(app):
    admin = Caller.new_user(app, admin=True).python_client().admin
    yield admin
    admin.set_quotas(project_gb=None, projects_per_user=None, jobs_per_user=None)


@pytest.fixture
def empty_bin(monkeypatch, admin, project):
    monkeypatch.setattr(cleanup, "KEEP_RECENT", timedelta(seconds=-1))
    return lambda days=0: admin.clean_up(project.id, empty_bin=True, older_than_days=days)


@pytest.fixture
def queue_a_job(monkeypatch, site, stocked):
    def queue(expect=202):
        with monkeypatch.context() as patch:
            patch.setattr(site.broker, "send", lambda *_: None)
            body = {"scene_id": stocked.scene["id"], "method": "mlc"}
            return stocked.post("classifications", body, expect)

    return queue


def stored(site, project):
    return {path for path in site.files(project.id).folder.rglob("*") if path.is_file()}


def test_emptying_the_bin_frees_all_that_was_deleted(site, admin, stocked, empty_bin):
    stocked.delete(f"results/{stocked.classify()['id']}")
    stocked.delete(f"scenes/{stocked.scene['id']}")
    files, size = stored(site, stocked), sum(path.stat().st_size for path in stored(site, stocked))
    assert [one.total_bytes for one in admin.storage() if one.id == stocked.id] == [size]
    assert empty_bin(days=1).freed_bytes == 0  # the bin's files are in use too
    assert stored(site, stocked) == files
    report = empty_bin()
    assert (report.scenes, report.results, report.freed_bytes) == (1, 2, size)
    assert (stored(site, stocked), stocked.items("bin")) == (set(), [])


def test_what_remains_keeps_every_file_of_its_plan(site, stocked, empty_bin):
    first, unrelated = stocked.classify(), stocked.classify(method="tree")
    preview = stocked.classify("previews", method="knn")
    recipe = {"steps": [{"id": "m", "op": "majority", "inputs": {"map": "in"}}], "outputs": ["m"]}
    body = {"recipe": recipe, "inputs": {"in": {"result_id": first["id"]}}}
    cleaned = stocked.job("jobs", body)["results"][0]
    for path in (f"results/{first['id']}", f"results/{unrelated['id']}"):
        stocked.delete(path)
    stocked.delete(f"scenes/{stocked.scene['id']}")
    assert empty_bin().freed_bytes > 0
    keys = {path.stem for path in stored(site, stocked)}
    assert first["key"] in keys
    assert unrelated["key"] not in keys
    tilejson = stocked.get(f"layers/{preview['layer']}/tilejson")
    assert stocked.http.get(tilejson["tiles"][0].format(**middle_tile(tilejson))).is_success
    stocked.request("GET", f"results/{cleaned['id']}/download")
    trained = next(step["id"] for step in cleaned["recipe"]["steps"] if step["op"] == "mlc")
    stocked.job(f"results/{cleaned['id']}/revisions", {"params": {trained: {"seed": 5}}})


@pytest.mark.parametrize("when", ["before", "during"])
def test_nothing_is_removed_under_a_job(monkeypatch, site, stocked, empty_bin, queue_a_job, when):
    stocked.delete(f"results/{stocked.classify()['id']}")
    jobs, look = [], cleanup.needed_keys
    if when == "before":
        jobs.append(queue_a_job())
    else:
        monkeypatch.setattr(
            cleanup, "needed_keys", lambda *args: (look(*args), jobs.append(queue_a_job()))[0]
        )
    report = empty_bin()
    assert (report.freed_bytes, "jobs under way" in report.notes[0]) == (0, True)
    execute(site, jobs[0]["id"], "test")
    assert stocked.get(f"jobs/{jobs[0]['id']}")["state"] == "succeeded"


def test_a_fresh_file_is_left(admin, stocked):
    stocked.delete(f"scenes/{stocked.scene['id']}")
    report = admin.clean_up(stocked.id, empty_bin=True, older_than_days=0)
    assert (report.freed_bytes, "last 5 minutes" in report.notes[0]) == (0, True)


def test_an_emptied_sample_is_gone_for_those_who_catch_up_later(stocked, empty_bin):
    before, revision = stocked.classify(), stocked.get("activity")["revision"]
    gone = stocked.items("samples")[0]["id"]
    stocked.delete(f"samples/{gone}")
    assert empty_bin().samples == 1
    assert stocked.get("activity", since=revision)["samples"][0]["deleted"]
    assert stocked.classify()["key"] != before["key"]
    stocked.get(f"samples/{gone}/history", 404)
    stocked.post("samples/edits", {"restore": [gone]}, 404)


def test_an_emptied_project_leaves_no_folder(site, user, stocked, empty_bin):
    stocked.classify()
    stocked.delete(f"samples/{stocked.items('samples')[0]['id']}")
    stocked.post("invitations", {"role": "viewer"})
    stocked.delete("")
    assert empty_bin().projects == 1
    assert not site.files(stocked.id).folder.exists()
    user.post(f"bin/projects/{stocked.id}/restore", expect=404)


def test_an_upload_counts_from_when_it_is_announced(admin, project):
    admin.set_quotas(project_gb=0.001)
    file = {"filename": "a.tif", "size": 600_000}
    project.post("uploads", file)
    assert "uses 0.6 MB of its 1 MB" in project.post("uploads", file, 413)["detail"]
    admin.set_project_quota(project.id, 1)
    project.post("uploads", file)


def test_jobs_and_projects_past_a_quota_are_refused(admin, user, stocked, queue_a_job):
    admin.set_quotas(jobs_per_user=1, projects_per_user=1)
    user.post("projects", {"name": "Second"}, 413)
    job = queue_a_job()
    assert "1 unfinished job" in queue_a_job(413)["detail"]
    stocked.post(f"jobs/{job['id']}/cancel")
    admin.set_project_quota(stocked.id, 1e-6)
    assert "quota is 0.001 MB" in queue_a_job(413)["detail"]


def test_the_status_shows_workers_and_the_queue(site, admin, stocked, queue_a_job):
    job, long_ago = queue_a_job(), now() - timedelta(hours=1)
    with site.session.begin() as session:
        for name, seen in (("alive", now()), ("lost", long_ago)):
            session.add(
                Worker(name=name, queues=["long"], concurrency=1, started_at=seen, last_seen=seen)
            )
    status = admin.status()
    stocked.post(f"jobs/{job['id']}/cancel")
    with site.session.begin() as session:
        session.execute(delete(Worker))
    assert {one["name"]: one["silent"] for one in status.workers} == {"alive": False, "lost": True}
    assert (status.jobs[-1]["id"], status.jobs[-1]["user"]) == (job["id"], stocked.name)


def test_a_map_stays_while_a_reference_sample_rests_on_it(stocked, empty_bin):
    made = stocked.classify()
    design = {"map_id": made["id"], "size": 18, "allocation": "equal"}
    number = stocked.job("reference-samples", design)["outcome"]["reference_sample_id"]
    stocked.delete(f"reference-samples/{number}")
    stocked.request("POST", f"bin/reference-sample/{number}/restore")
    stocked.delete(f"results/{made['id']}")
    assert "stays in the bin" in empty_bin().notes[0]
    assert len(stocked.items(f"reference-samples/{number}/points")) == 18
    stocked.delete(f"reference-samples/{number}")
    assert (empty_bin().notes, stocked.items("bin")) == ([], [])


def test_what_a_procedure_reads_stays_in_the_bin(stocked, empty_bin):
    made = stocked.classify()
    inputs = {"scene": {"scene_id": stocked.scene["id"]}, "earlier": {"result_id": made["id"]}}
    steps = [{"kind": "threshold", "formula": "b1", "low": 2, "label": "A", "layer": "earlier"}]
    saved = stocked.post("procedures", {"name": "Rounds", "inputs": inputs, "steps": steps})
    own, read = f"procedures/{saved['id']}", {"scene": stocked.scene["id"], "result": made["id"]}

    def delete_inputs():
        for kind, number in read.items():
            stocked.delete(f"{kind}s/{number}")

    delete_inputs()
    assert "restore it from the bin" in stocked.post(f"{own}/maps", expect=404)["detail"]
    assert ["the procedure Rounds reads it" in note for note in empty_bin().notes] == [True] * 2
    for kind, number in read.items():
        stocked.request("POST", f"bin/{kind}/{number}/restore")
    stocked.job(f"{own}/maps")
    delete_inputs()
    stocked.delete(own)
    assert (empty_bin().notes, stocked.items("bin")) == ([], [])


def test_reports_count_towards_the_quota_and_old_ones_make_way(site, admin, stocked):
    made, upload = stocked.classify(), {"filename": "a.tif", "size": 1}
    before = sum(path.stat().st_size for path in stored(site, stocked))
    admin.set_project_quota(stocked.id, (before + 100) / 1e9)
    job = stocked.job(f"results/{made['id']}/reports", {"format": "zip"})
    stocked.post("uploads", upload, 413)
    stocked.request("GET", job["outcome"]["download"])
    os.utime(site.files(stocked.id).report(job["id"], "zip"), (0, 0))
    stocked.post("uploads", upload | {"size": 10**6}, 413)  # it would not fit anyway
    stocked.request("GET", job["outcome"]["download"])
    stocked.post("uploads", upload)
    stocked.get(job["outcome"]["download"], 404)


def test_a_full_project_takes_labels_and_finds_errors(user, admin, stocked, tmp_path):
    project = user.python_client().project(stocked.id)
    made = project.result(stocked.classify()["id"])
    sample = project.draw_reference(made, size=18, allocation="equal")
    admin.set_project_quota(stocked.id, 1e-6)
    rows = (f"{one['number']},{one['lon']},{one['lat']},Forest" for one in sample.points())
    (path := tmp_path / "labels.csv").write_text("\n".join(["point,lon,lat,class", *rows]))
    assert sample.import_labels(path).progress["labelled"] == 18
    sample.estimate()
    assert made.find_errors()[1] is None
    assert "storage quota" in project.results()[-1].notes[0]
    for refused in ({"filename": "a.tif", "size": 1}, {"filename": "a.csv", "size": 10**8}):
        stocked.post("uploads", refused, 413)
