"""A submission that is sent again with its key starts nothing new."""

from concurrent.futures import ThreadPoolExecutor

from tests.support.api import Caller


def send(project, path, body, key, expect=202):
    return project.request("POST", path, expect, json=body, headers={"Idempotency-Key": key}).json()


def test_a_retry_gets_its_job_although_its_upload_is_spent(project, landscape_files):
    body = {"upload_ids": project.upload(landscape_files.image)}
    first, again = (send(project, "scenes", body, "a") for _ in range(2))
    assert (again["id"], again["state"]) == (first["id"], "succeeded")
    assert len(project.items("scenes")) == 1
    refusal = send(project, "scenes", body | {"name": "Other"}, "a", expect=422)
    assert "Use a new key" in refusal["detail"]


def test_retries_that_race_share_a_job_and_users_do_not_share_keys(app, site, stocked, monkeypatch):
    monkeypatch.setattr(site.broker, "send", lambda job_id, queue: None)
    body = {"scene_id": stocked.scene["id"], "method": "mlc"}
    with ThreadPoolExecutor(4) as pool:
        (job_id,) = set(
            pool.map(lambda _: send(stocked, "classifications", body, "b")["id"], range(4))
        )
    stocked.post(f"jobs/{job_id}/cancel")
    send(Caller.new_user(app).within(stocked.id), "classifications", body, "b", expect=404)


def test_every_submission_documents_the_header(app):
    routes = [route for path in app.openapi()["paths"].values() for route in path.values()]
    submissions = [route for route in routes if "202" in route["responses"]]
    assert submissions
    for route in submissions:
        assert "Idempotency-Key" in {one["name"] for one in route["parameters"]}, route["summary"]
