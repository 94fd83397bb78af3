"""Readiness, metrics and logs."""

import json
import logging

from tests.support.api import Caller
from vereda_server.app import create_app
from vereda_server.logs import JsonLines
from vereda_server.site import Site


def test_readiness_names_what_is_missing(app, site, monkeypatch):
    stranger = Caller(app)
    ready = stranger.get("ready")
    assert (ready["broker"], ready["unserved_queues"]) == (True, ["long", "quick", "review"])
    monkeypatch.setattr(site.settings, "data_dir", site.settings.data_dir / "unmounted")
    assert "data folder" in stranger.get("ready", expect=503)["detail"]
    assert stranger.get("health") == {"status": "ok"}


def test_metrics_add_up_over_processes_and_are_for_administrators(app, site, user):
    admin = Caller.new_user(app, admin=True)

    def scrape():
        lines = admin.request("GET", "metrics").text.splitlines()
        return {line.split()[0]: float(line.split()[1]) for line in lines if line[0] != "#"}

    before, other = scrape(), Site(site.settings)
    for process in (app, create_app(other)):
        Caller(process).get("health")
    other.counters.flush()
    other.engine.dispose()
    after = scrape()
    for name in (
        'vereda_requests_total{route="get_health",status="200"}',
        'vereda_request_seconds_bucket{route="get_health",le="+Inf"}',
    ):
        assert after[name] - before.get(name, 0) == 2
    assert after['vereda_workers{queue="long"}'] == 0
    user.get("metrics", expect=403)


def test_a_failure_is_logged_under_its_job(project, landscape_files, caplog, monkeypatch):
    caplog.set_level(logging.INFO, "vereda_worker")
    caplog.handler.setFormatter(JsonLines())
    monkeypatch.setattr("vereda_worker.handlers.scenes.read_scenes", lambda *_: 1 / 0)
    body = {"upload_ids": project.upload(landscape_files.image)}
    job = project.job("scenes", body, state="failed")
    started, failure, ended = map(json.loads, caplog.text.splitlines())
    assert started["job"] == failure["job"] == ended["job"] == job["id"]
    assert "ZeroDivisionError" in failure["traceback"]
    assert ended["outcome"] == "failed"
