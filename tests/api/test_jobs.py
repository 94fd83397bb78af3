"""The job protocol, one step at a time."""

import pytest
from sqlalchemy import update

from tests.support.api import Caller
from tests.support.programs import eventually
from vereda.classify.mlc import MaximumLikelihood
from vereda_server.database.types import now
from vereda_server.jobs.submit import ACTIVE
from vereda_server.jobs.sweeper import sweep
from vereda_server.jobs.turns import next_in_turn
from vereda_server.models import Job
from vereda_worker.execute import execute
from vereda_worker.run import Run, Superseded


@pytest.fixture
def sent(site, stocked, monkeypatch):
    """Messages, which from now on no worker takes."""
    messages = []
    monkeypatch.setattr(site.broker, "send", lambda job_id, queue: messages.append((job_id, queue)))
    return messages


@pytest.fixture
def job_id(stocked, sent):
    return stocked.post("classifications", {"scene_id": stocked.scene["id"], "method": "mlc"})["id"]


def let_time_pass(site, job_id):
    with site.session.begin() as session:
        session.execute(update(Job).filter_by(id=job_id).values(due_at=now()))
    sweep(site)


def test_a_message_that_comes_twice_runs_once(site, stocked, job_id):
    execute(site, job_id, "one")
    execute(site, job_id, "other")
    assert [result["kind"] for result in stocked.items("results")] == ["map", "table"]


def test_a_lost_message_is_sent_again(site, job_id, sent):
    let_time_pass(site, job_id)
    sweep(site)
    assert sent.count((job_id, "long")) == 2


def test_a_silent_worker_is_replaced_and_can_publish_nothing(site, stocked, job_id):
    silent = Run.claim(site, job_id, "silent")
    sweep(site)
    assert stocked.get(f"jobs/{job_id}")["state"] == "running"
    let_time_pass(site, job_id)
    assert Run.claim(site, job_id, "next").job.attempt == 2
    with pytest.raises(Superseded), silent.finishing():
        pass


def test_a_job_that_keeps_killing_workers_fails_with_a_reason(site, stocked, job_id):
    for _ in range(site.settings.max_attempts):
        assert Run.claim(site, job_id, "doomed")
        let_time_pass(site, job_id)
    job = stocked.get(f"jobs/{job_id}")
    assert job["state"] == "failed"
    assert "memory" in job["error"]


def test_a_cancelled_job_never_runs(site, stocked, job_id):
    assert [job["id"] for job in stocked.items("jobs", active=True)] == [job_id]
    stocked.post(f"jobs/{job_id}/cancel")
    execute(site, job_id, "late")
    assert (stocked.get(f"jobs/{job_id}")["state"], stocked.items("results")) == ("cancelled", [])


def test_a_job_uses_the_samples_as_they_were_when_it_was_sent(site, stocked, job_id):
    everything = [{"id": sample["id"], "revision": 1} for sample in stocked.items("samples")]
    stocked.post("samples/edits", {"delete": everything})
    execute(site, job_id, "late")
    made = stocked.get(f"jobs/{job_id}")["results"][0]
    assert (len(made["legend"]), made["stale"]) == (6, True)


def test_users_take_turns(app, site, stocked, sent, landscape_files):
    with site.session.begin() as session:  # what other tests have left waiting
        session.execute(update(Job).where(Job.state.in_(ACTIVE)).values(state="cancelled"))
    other = Caller.new_user(app).new_project()

    def submit(project):
        return project.post("scenes", {"upload_ids": project.upload(landscape_files.truth)})["id"]

    def take():
        with site.session() as session:
            return Run.claim(site, next_in_turn(session, "long"), "one")

    backlog = [submit(stocked) for _ in range(3)]
    first = take()
    later = [submit(other) for _ in range(2)]
    order = [first.job.id]
    first.fail("Done with")
    for _ in range(4):
        (run := take()).fail("Done with")
        order.append(run.job.id)
    assert order == [backlog[0], later[0], backlog[1], later[1], backlog[2]]


def test_a_long_preview_makes_way_for_one_that_waits(site, stocked, sent, monkeypatch):
    body = {"scene_id": stocked.scene["id"], "method": "mlc"}
    slow, waiting = (stocked.post("previews", body)["id"] for _ in range(2))
    with monkeypatch.context() as patch:
        patch.setattr(Run, "seconds", site.settings.quick_seconds + 1)
        patch.setattr(
            MaximumLikelihood, "fit", lambda *given: eventually(lambda: given[2].progress(0))
        )
        execute(site, slow, "quick")
    assert sent[-1] == (slow, "long")
    for job_id, queue in [(waiting, "quick"), (slow, "long")]:
        execute(site, job_id, queue)
        job = stocked.get(f"jobs/{job_id}")
        assert (job["state"], job["queue"]) == ("succeeded", queue)


def test_previews_take_the_quick_queue(stocked, sent):
    job = stocked.post("previews", {"scene_id": stocked.scene["id"], "method": "mlc"})
    assert sent == [(job["id"], "quick")]


def test_a_job_whose_heartbeat_cannot_start_fails_at_once(stocked, monkeypatch):
    def no_room(*_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr("vereda_worker.run.repeating", no_room)
    job = stocked.job("classifications", {"scene_id": stocked.scene["id"]}, "failed")
    assert "out of memory" in job["error"]
