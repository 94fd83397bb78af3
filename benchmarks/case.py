"""What a benchmark is. Each module of `benchmarks.cases` lists its own in `CASES`."""

import subprocess
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from vereda.engine.context import usable_cores
from vereda.engine.evaluation import output_files, run_recipe
from vereda.engine.recipe import Recipe, Step
from vereda.formats.inputs import open_input

CORES = usable_cores()
Job = Callable[[], object]
"""The timed work, from files to a file. It may return its own seconds, as a float."""
Contender = Callable[[Path, Path], Job | AbstractContextManager[Job]]
"""Takes the scene's folder and a scratch folder, prepares untimed, and returns the job.

One that must clean up, as after starting a server, is a context manager that yields the job.
"""


@dataclass(frozen=True)
class Case:
    name: str
    side_px: int
    vereda: Contender
    peers: dict[str, Contender] = field(default_factory=dict)
    target: float = 2
    """How many times as fast as the fastest peer Vereda should be."""


def operation(op: str, inputs: dict[str, str | list[str]], **params: Any) -> Contender:
    """Run one operation on files of the scene, as `vereda run` does."""

    def prepare(scene: Path, scratch: Path) -> Job:
        recipe = Recipe(
            steps=(Step(id="out", op=op, inputs=inputs, params=params),), outputs=("out",)
        )

        def job() -> None:
            opened = {n: open_input(kind, [scene / n]) for n, kind in recipe.input_kinds().items()}
            run_recipe(recipe, opened, output_files(recipe, scratch))

        return job

    return prepare


def program(*words: str) -> Contender:
    """Run a program in the scratch folder. "{scene}" stands for the scene's folder."""

    def prepare(scene: Path, scratch: Path) -> Job:
        command = [word.replace("{scene}", str(scene)) for word in words]
        return lambda: subprocess.run(command, cwd=scratch, check=True, capture_output=True)

    return prepare
