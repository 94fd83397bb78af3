"""The waits around the work: starting, queueing, long lists and the first page."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import rasterio

from benchmarks.case import Case, Job, program
from benchmarks.scene import write
from tests.support.servers import VEREDA, vereda_server
from vereda.client import Client


def _floor(scene: Path, scratch: Path) -> Job:
    def job() -> None:
        with rasterio.open(scene / "scene.tif") as source:
            write(scratch / "map.tif", source.read()[:1].astype(np.uint8))

    return job


def _server_start(scene: Path, scratch: Path) -> Job:
    def job() -> float:
        began = time.perf_counter()
        with vereda_server(Path(mkdtemp(dir=scratch))):
            return time.perf_counter() - began

    return job


@contextmanager
def _smallest_job(scene: Path, scratch: Path) -> Iterator[Job]:
    with vereda_server(scratch) as server:
        project, gains = Client(server.url, server.token).create_project("Jobs"), count(1)
        image = project.add_scene(scene / "grey.tif")

        def job() -> None:
            params = {"expression": f"b1 * {next(gains)}"}
            step = {"id": "out", "op": "band_math", "inputs": {"image": "scene"}, "params": params}
            project.run({"steps": [step], "outputs": ["out"]}, {"scene": image})

        yield job


@contextmanager
def _first_page(scene: Path, scratch: Path) -> Iterator[Job]:
    from playwright.sync_api import sync_playwright

    with vereda_server(scratch) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def job() -> float:
            page, began = browser.new_context().new_page(), time.perf_counter()
            page.goto(server.url)
            page.get_by_role("button", name="Sign in").wait_for()
            return time.perf_counter() - began

        yield job


CASES = [
    Case("floor: read the scene, write a map", 4096, _floor),
    Case("start: vereda --help", 256, program(*VEREDA, "--help")),
    Case("start: vereda operations", 256, program(*VEREDA, "operations")),
    Case("start: a new server, to its first account", 256, _server_start),
    Case("start: the first page, not cached", 256, _first_page),
    Case("start: the smallest job, from submitting to its result", 256, _smallest_job),
]
