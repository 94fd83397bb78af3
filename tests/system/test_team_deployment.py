"""The commands and settings of docker-compose.yml, run as plain processes on PostGIS and Redis."""

import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import yaml

from tests.support import servers
from tests.support.data import REPOSITORY
from tests.support.programs import eventually, free_port
from vereda.client import Client

COMPOSE = (REPOSITORY / "docker-compose.yml").read_text()


def test_no_password_has_a_default():
    uses = re.findall(r"\$\{\w*PASSWORD([^}]*)\}", COMPOSE)
    assert uses
    assert all(use.startswith(":?") for use in uses)


def test_the_main_job_runs_on_the_composed_services(
    new_postgis_database, landscape_files, tmp_path
):
    with ExitStack() as stack:
        database = urlsplit(new_postgis_database())
        broker = urlsplit(stack.enter_context(servers.redis(tmp_path, password="secret")))
        port = free_port()
        text = re.sub(r"\$\{\w+:\?[^}]*\}", "secret", COMPOSE)
        text = re.sub(r"\$\{\w+:-([^}]*)\}", r"\1", text)
        for theirs, ours in {
            "postgres:5432/vereda": f"127.0.0.1:{database.port}{database.path}",
            "redis:6379": f"127.0.0.1:{broker.port}",
            "0.0.0.0": "127.0.0.1",
            '"8000"': str(port),
            ":8000/": f":{port}/",
        }.items():
            text = text.replace(theirs, ours)
        services = yaml.safe_load(text)["services"]
        settings = {name: value or "" for name, value in services["api"]["environment"].items()}
        settings["VEREDA_DATA_DIR"] = tmp_path / "data"

        def start(name, program, *arguments):
            command = [Path(sys.executable).with_name(program), *arguments]
            return stack.enter_context(servers.running(command, tmp_path / name, settings))

        assert start("migrate", *services["migrate"]["command"]).wait() == 0
        for name in ("api", "worker", "quick-worker", "review-worker"):
            start(name, *services[name]["command"])
        eventually(lambda: "/#/setup/" in (tmp_path / "api").read_text())
        for name in ("api", "worker"):
            assert start("health", *services[name]["healthcheck"]["test"][1:]).wait() == 0
        assert start("token", "vereda", "token", "analyst").wait() == 0

        client = Client(f"http://127.0.0.1:{port}", (tmp_path / "token").read_text())
        project = client.create_project("Team")
        scene = project.add_scene(landscape_files.image)
        project.add_samples(landscape_files.training)
        assert project.preview(scene, method="mlc").live
        assert project.classify(scene, "mlc").assess(landscape_files.test).overall_accuracy > 0.8


def test_the_health_check_fails_without_its_broker(tmp_path):
    with servers.redis(tmp_path, password="secret") as url:
        settings = {"VEREDA_BROKER_URL": url.replace("secret", "wrong")}
        command = [*servers.VEREDA, "check", "--data", tmp_path / "data"]
        assert subprocess.run(command, env=settings, capture_output=True).returncode == 2
