"""Importing ten times the points should take about ten times as long."""

import time
from pathlib import Path
from tempfile import mkdtemp

import numpy as np

from benchmarks.case import Case, Contender, Job
from tests.support.servers import vereda_server
from vereda.client import Client
from vereda.formats.vectors import read_samples


def _field_table(folder: Path, count: int) -> Path:
    places = np.random.default_rng(0).uniform((-56, -12), (-55, -11), (count, 2))
    rows = (f"{x:.6f};{y:.6f};class {n % 7}" for n, (x, y) in enumerate(places))
    (path := folder / "points.csv").write_text(
        "\n".join(["lon;lat;class", *rows]).replace(".", ",")
    )
    return path


def _library(count: int) -> Contender:
    def prepare(scene: Path, scratch: Path) -> Job:
        path = _field_table(scratch, count)
        return lambda: read_samples(path)

    return prepare


def _server(count: int) -> Contender:
    def prepare(scene: Path, scratch: Path) -> Job:
        path = _field_table(scratch, count)

        def job() -> float:
            with vereda_server(Path(mkdtemp(dir=scratch))) as server:
                client = Client(server.url, server.token)
                client.create_project("Warm-up").add_samples(
                    _field_table(Path(mkdtemp(dir=scratch)), 10)
                )
                project, began = client.create_project("Points"), time.perf_counter()
                project.add_samples(path)
                return time.perf_counter() - began

        return job

    return prepare


CASES = [
    Case(f"{verb} {count:,} points", 256, contender(count))
    for verb, contender in (("read", _library), ("upload and import", _server))
    for count in (10_000, 100_000)
]
