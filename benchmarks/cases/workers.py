"""A forest classification on two single-core workers, against the same on one."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from benchmarks.case import Case, Contender, Job
from benchmarks.drawn import patches_of, square
from tests.support.deployments import Team
from vereda.formats.images import open_image


def classify_on(workers: int) -> Contender:
    """From the request to the published COG and its areas, on PostGIS and Redis."""

    @contextmanager
    def prepare(scene: Path, scratch: Path) -> Iterator[Job]:
        with Team(scratch, threads=1) as team:
            team.add_workers(workers)
            project = team.client.create_project("Benchmark")
            api = team.client.connection.under(f"projects/{project.id}")
            scene_id = project.add_scene(scene / "scene.tif").id
            grid, patches = open_image([scene / "scene.tif"]).grid, patches_of(scene)
            labels = sorted({label for *_, label in patches})
            classes = {n: api.send("POST", "classes", {"name": f"Class {n}"})["id"] for n in labels}
            samples = [square(grid, row, column, classes[n]) for row, column, n in patches]
            api.send("POST", "samples/edits", {"create": samples})
            seeds = itertools.count()  # so that nothing stored is used again

            def job() -> float:
                body = {"scene_id": scene_id, "method": "forest", "params": {"seed": next(seeds)}}
                done = api.run("classifications", body)
                began, ended = (
                    datetime.fromisoformat(done[f"{at}_at"]) for at in ("created", "finished")
                )
                return (ended - began).total_seconds()

            yield job

    return prepare


CASES = [
    Case("Two workers, forest", 10980, classify_on(2), {"one worker": classify_on(1)}, target=1.8)
]
