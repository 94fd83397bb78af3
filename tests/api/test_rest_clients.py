"""The OpenAPI document, its reference page, and the Python client's cover of it."""

import inspect
import re
from typing import Any

import httpx2
import pytest
from jsonschema_rs import Draft202012Validator

from scripts import python_endpoints
from tests.support.api import Caller
from tests.support.archives import new_app
from vereda.client import ServerError, connection
from vereda.client.generated.endpoints import Endpoints
from vereda_server.documentation.document import json_part, operations_of, success
from vereda_server.documentation.examples import ANSWERS, BODIES


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    app = new_app(tmp_path_factory.mktemp("site"))
    yield app
    app.state.site.engine.dispose()


def test_every_example_fits_its_schema(app):
    document, checked = app.openapi(), 0
    for _, _, route in operations_of(document):
        for part in map(json_part, (route.get("requestBody", {}), success(route)[1])):
            if "example" in part:
                schema = part["schema"] | {"components": document["components"]}
                Draft202012Validator(schema).validate(part["example"])
                checked += 1
    assert checked == len(BODIES) + len(ANSWERS)


def test_the_reference_page_shows_every_route_and_loads_nothing(app):
    page = Caller(app).request("GET", "docs").text
    anchors = set(re.findall(r'id="([^"]+)"', page))
    assert {route["operationId"] for _, _, route in operations_of(app.openapi())} <= anchors
    assert set(re.findall(r'href="#([^"]+)"', page)) <= anchors
    assert set(re.findall(r'(?:href|src)="([^#][^"]*)"', page)) == {"data:,", "openapi.json"}
    assert "<script" not in page
    assert "Altamira" in page


def test_the_client_has_a_typed_method_for_every_route(app):
    routes = [route["operationId"] for _, _, route in operations_of(app.openapi())]
    methods = {name: one for name, one in vars(Endpoints).items() if not name.startswith("_")}
    assert sorted(methods) == sorted(routes), "run `make generated`"
    assert Any not in [inspect.get_annotations(one)["return"] for one in methods.values()]
    for name, text in python_endpoints.modules().items():
        assert (python_endpoints.FOLDER / name).read_text() == text, "run `make generated`"


def test_each_kind_of_method_reaches_its_route(user, tmp_path):
    api = Endpoints(user.python_client().connection)
    project = api.create_project(BODIES["create_project"])["id"]
    wetland = api.create_class(project, BODIES["create_class"])
    drawn = api.create_sample(project, BODIES["create_sample"] | {"class_id": wetland["id"]})
    assert api.list_samples(project, id=[drawn["id"], 999])["items"] == [drawn]
    assert api.delete_sample(project, drawn["id"]) is None
    upload = api.create_upload(project, {"filename": "a", "size": 3})["id"]
    assert api.append_to_upload(project, upload, b"abc", offset=0)["received"] == 3
    job = api.export_project(project)
    assert api.download_archive(project, job["id"], tmp_path / "a").read_bytes()[:2] == b"PK"


@pytest.fixture
def flaky(user, monkeypatch):
    """A client whose next requests break as `breaks` says, before or after the server has acted."""
    monkeypatch.setattr(connection, "_PAUSES_S", (0, 0))
    client = user.python_client()
    client.breaks = []

    def answer(request):
        fault = client.breaks.pop(0) if client.breaks else None
        if fault == "refused":
            raise httpx2.ConnectError("refused")
        response = user.http.send(request)
        if fault == "answer lost":
            raise httpx2.ReadError("reset")
        if fault == "bad gateway":
            return httpx2.Response(502, text="<html>")
        return httpx2.Response(
            response.status_code, headers=response.headers, content=response.content
        )

    transport = httpx2.MockTransport(answer)
    client.connection.http = httpx2.Client(transport=transport, headers=user.http.headers)
    return client


def test_a_job_whose_answer_is_lost_is_started_once(flaky, user, tmp_path):
    project = flaky.create_project("Flaky")
    flaky.breaks += ["answer lost", "bad gateway", None, "refused"]
    assert project.export(tmp_path / "a.zip").exists()
    assert user.within(project.id).get("jobs")["total"] == 1


def test_another_change_is_sent_again_only_if_it_never_arrived(flaky):
    flaky.breaks += ["refused", "answer lost"]
    with pytest.raises(ServerError, match="cannot be reached"):
        flaky.create_project("Once")
    assert [one.name for one in flaky.projects()] == ["Once"]


def test_the_client_gives_up_in_the_end(flaky):
    flaky.breaks += ["bad gateway"] * 3
    with pytest.raises(ServerError, match="answered 502"):
        flaky.projects()
