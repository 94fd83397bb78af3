"""The job protocol, one step at a time."""

import pytest
from sqlalchemy import update

from vereda_server.database.types import now
from vereda_server.jobs.sweeper import sweep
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


def test_previews_take_the_quick_queue(stocked, sent):
    job = stocked.post("previews", {"scene_id": stocked.scene["id"], "method": "mlc"})
    assert sent == [(job["id"], "quick")]
