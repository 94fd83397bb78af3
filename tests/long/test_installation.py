"""Installed outside the checkout, `vereda serve --demo` runs the main job."""

import subprocess
import sys
from pathlib import Path

import httpx2
import pytest

from tests.support import servers
from tests.support.data import REPOSITORY
from vereda.client import Client

UV = Path(sys.executable).with_name("uv")


def run(*command):
    subprocess.run(command, check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_the_main_job(source, tmp_path):
    package = f"vereda @ git+{REPOSITORY.as_uri()}"
    if source == "wheel":  # built from the source distribution, which must therefore be whole
        run(UV, "build", "--quiet", "--out-dir", tmp_path / "dist", REPOSITORY)
        (package,) = (tmp_path / "dist").glob("*.whl")
    run(UV, "venv", "--quiet", "--python", sys.executable, tmp_path / "env")
    python = tmp_path / "env" / "bin" / "python"
    run(UV, "pip", "install", "--quiet", "--compile-bytecode", "--python", python, package)

    with servers.vereda_server(tmp_path, "--demo", command=[python.with_name("vereda")]) as server:
        assert "<title>Vereda" in httpx2.get(server.url).text
        assert httpx2.get(f"{server.url}/leaflet/leaflet.js").is_success
        (demo,) = Client(server.url, server.token).projects()
        accuracy = demo.classify(demo.scenes()[0], method="forest").assess()
    assert accuracy.basis == "held_out"
    assert accuracy.overall_accuracy > 0.8
