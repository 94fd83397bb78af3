"""Editing a project of 50,000 samples. The yardstick is the same work among 500."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import httpx2
import numpy as np
import shapely

from benchmarks.case import Case, Job
from tests.support import servers

_MANY, _FEW = 50_000, 500
_ROUNDS = 30


@contextmanager
def _project(scratch: Path, count: int) -> Iterator[tuple[Any, list[dict[str, Any]]]]:
    """A call to a project's API, and the samples that the project holds."""
    with (
        servers.vereda_server(scratch) as server,
        httpx2.Client(headers={"Authorization": f"Bearer {server.token}"}, timeout=120) as http,
    ):
        root = f"{server.url}/api/v1/projects"
        root += f"/{http.post(root, json={'name': 'Editing'}).json()['id']}"

        def call(route: str, body: Any = None) -> Any:
            answer = http.request("POST" if body else "GET", f"{root}/{route}", json=body)
            return answer.raise_for_status().json()

        class_id = call("classes", {"name": "Forest"})["id"]
        centres = shapely.points(np.random.default_rng(0).random((count, 2)))
        plots = shapely.buffer(centres, 0.001, quad_segs=2)
        new = [{"class_id": class_id, "geometry": plot.__geo_interface__} for plot in plots]
        call("samples/edits", {"create": new})
        yield call, new


@contextmanager
def _edits(count: int, scene: Path, scratch: Path) -> Iterator[Job]:
    """Draw, change and delete, with the request that the workspace makes after each."""
    with _project(scratch, count) as (call, samples):

        def edit(**edits: Any) -> Any:
            answer = call("samples/edits", edits)
            call("results")
            return answer

        def job() -> None:
            for sample in samples[:_ROUNDS]:
                sample_id = edit(create=[sample])["created"][0]["id"]
                edit(update=[{"id": sample_id, "revision": 1, "name": "Checked"}])
                edit(delete=[{"id": sample_id, "revision": 2}])

        yield job


@contextmanager
def _listing(scene: Path, scratch: Path) -> Iterator[Job]:
    with _project(scratch, _MANY) as (call, _):

        def job() -> None:
            after = 0
            while after is not None:
                after = call(f"samples?limit=10000&after={after}")["next"]

        yield job


CASES = [
    Case(
        "edits among 50,000 samples",
        1024,
        partial(_edits, _MANY),
        {"among 500": partial(_edits, _FEW)},
        target=0.8,  # the same cost, within the noise of a timing
    ),
    Case("list 50,000 samples", 1024, _listing),
]
