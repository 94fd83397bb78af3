"""System programs that some suites need."""

import os
import shutil
import socket
import time
from pathlib import Path

import pytest

_PACKAGES = {
    "postgis": "postgresql postgresql-postgis",
    "nginx": "nginx-light",
    "ogr2ogr": "gdal-bin",
    "gdal_translate": "gdal-bin",
}


def find(name):
    if name != "postgis":
        return shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    # Debian keeps PostgreSQL's programs off PATH, in a folder for each version.
    controls = sorted(Path("/usr/share/postgresql").glob("*/extension/postgis.control"))
    return f"/usr/lib/postgresql/{controls[-1].parts[-3]}/bin" if controls else None


def require(name):
    """The program's path. A missing one skips the test, or fails it in CI."""
    if found := find(name):
        return found
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return stop(f"{name} is missing: sudo apt-get install {_PACKAGES.get(name, name)}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(probe, seconds=90):
    """Wait until `probe()` gives something true, and return it."""
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, f"nothing after {seconds} s"
        time.sleep(0.05)
    return found
