"""Requests generated from the OpenAPI document bring no server error, on either database.

The server has no catalogue and no import folder, so no request can make it reach anything else.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from scripts.stored_project import make
from tests.support import servers
from vereda.client import Client

EXAMPLES = os.environ.get("VEREDA_FUZZ_EXAMPLES", "20")
SEED = os.environ.get("VEREDA_FUZZ_SEED", "1")


def settings(server, project):
    """Most ids are real ones, or nearly every request would end at a 404."""
    client = Client(server.url, server.token)
    spare = client.create_project("To be deleted")
    class_map = next(one for one in project.results() if one.name == "Map")
    ones = "scene_id", "set_id", "class_id", "procedure_id", "job_id"
    real = dict.fromkeys(ones, 1) | {"project_id": project.id, "result_id": class_map.id}
    real |= {"sample_id": 1, "layer": f'"{class_map.layer}"'}
    elsewhere = {  # or the test would sign itself out, or delete what it goes on to use
        "revoke_token": {"token_id": client.connection.send("POST", "tokens", {"name": "a"})["id"]},
        "change_user": {"user_id": client.create_user("other").id},
    }
    for route in (
        "project",
        "scene",
        "class",
        "sample_set",
        "result",
        "procedure",
        "reference_sample",
    ):
        elsewhere[f"delete_{route}"] = {"project_id": spare.id}
    elsewhere["set_project_quota"] = {"project_id": spare.id}

    def table(values):
        return ", ".join(f'"path.{name}" = {value}' for name, value in values.items())

    lines = [f"parameters = {{ {table(real)} }}"]
    for route, values in elsewhere.items():
        lines += ["[[operations]]", f'include-operation-id = "{route}"']
        lines += [f"parameters = {{ {table(real | values)} }}"]
    return "\n".join(lines)


@pytest.mark.parametrize("database", ["sqlite", "postgis"])
def test_no_request_brings_a_server_error(database, request, tmp_path):
    url = request.getfixturevalue("new_postgis_database")() if database == "postgis" else ""
    with servers.vereda_server(tmp_path, environment={"VEREDA_DATABASE_URL": url}) as server:
        client = Client(server.url, server.token)
        (tmp_path / "schemathesis.toml").write_text(settings(server, make(client)))
        (tmp_path / "openapi.json").write_text(json.dumps(client.connection.get("openapi.json")))
        command = [
            *(Path(sys.executable).with_name("schemathesis"), "run"),
            *(
                "openapi.json",
                "--request-timeout",
                "120",
                "--url",
                server.url,
                "--max-redirects",
                "0",
            ),
            *("--header", f"Authorization: Bearer {server.token}"),
            *("--checks", "not_a_server_error", "--phases", "examples,fuzzing"),
            *("--seed", SEED, "--max-examples", EXAMPLES, "--generation-database", "none"),
            *("--suppress-health-check", "all", "--continue-on-failure", "--no-shrink"),
        ]
        # Quotas are set last, because they would turn the other requests away.
        for choice in ("--exclude-operation-id", "--include-operation-id"):
            with (tmp_path / "report.txt").open("a") as report:
                ran = subprocess.run(
                    [*command, choice, "change_quotas"], cwd=tmp_path, stdout=report, stderr=report
                )
            assert ran.returncode == 0, (tmp_path / "report.txt").read_text()[-8000:]
        assert client.projects(), "the test was signed out"
    assert "Traceback" not in (tmp_path / "serve.log").read_text(), "a job failed unexpectedly"
