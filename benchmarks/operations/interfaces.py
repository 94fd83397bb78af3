"""Run a recipe on a study's files in each of the three ways, and give the seconds."""

import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import rasterio

from benchmarks.operations.inputs import MADE
from tests.support.servers import VEREDA
from vereda.client import Project
from vereda.client.reference_samples import ReferenceSample
from vereda.engine.evaluation import output_files, run_recipe
from vereda.engine.operation import RASTER_KINDS
from vereda.engine.recipe import Recipe
from vereda.formats.inputs import open_input
from vereda.formats.reference_files import load_design

# The peak of a child counts its parent's size, so a small process stands between.
_REPORTING_PEAK = (
    "import resource, subprocess, sys, time; began = time.perf_counter();"
    "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    "print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def _making(name: str) -> Recipe:
    return Recipe(steps=(MADE[name],), outputs=(name,))


class Local:
    def __init__(self, files: dict[str, Path]) -> None:
        self.files, self._folder = files, files["scene"].parent

    def python(self, recipe: Recipe) -> tuple[float, float | None]:
        """With the floor, for a raster: plainly reading the inputs and writing as much."""
        paths = self._paths(recipe)
        with TemporaryDirectory() as scratch:
            began = time.perf_counter()
            made = self._run(recipe, paths, Path(scratch))
            seconds = time.perf_counter() - began
            kinds = recipe.input_kinds()
            read = [path for name, path in paths.items() if kinds[name] in RASTER_KINDS]
            return seconds, _floor(read, made) if made.suffix == ".tif" else None

    def command(self, recipe: Recipe) -> tuple[float, float]:
        """With the peak memory in megabytes."""
        given = [f"--input={name}={path}" for name, path in self._paths(recipe).items()]
        with TemporaryDirectory() as scratch:
            (file := Path(scratch, "recipe.json")).write_text(recipe.model_dump_json())
            command = [
                VEREDA[0],
                "-c",
                _REPORTING_PEAK,
                *VEREDA,
                "run",
                file,
                *given,
                "-o",
                scratch,
            ]
            printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        seconds, kilobytes = map(float, printed.split())
        return seconds, kilobytes / 1024

    def _paths(self, recipe: Recipe) -> dict[str, Path]:
        for name in recipe.input_kinds():
            if name not in self.files:
                making = _making(name)
                self.files[name] = self._run(making, self._paths(making), self._folder)
        return {name: self.files[name] for name in recipe.input_kinds()}

    def _run(self, recipe: Recipe, paths: dict[str, Path], folder: Path) -> Path:
        opened = {n: open_input(kind, [paths[n]]) for n, kind in recipe.input_kinds().items()}
        files = output_files(recipe, folder)
        run_recipe(recipe, opened, files)
        return files[recipe.outputs[0]]


def _floor(inputs: list[Path], output: Path) -> float:
    with rasterio.open(output) as made:
        profile = made.profile | {"compress": None}
    blank = np.ones((profile["count"], profile["height"], profile["width"]), profile["dtype"])
    began = time.perf_counter()
    for path in inputs:
        with rasterio.open(path) as source:
            source.read()
    with rasterio.open(output.with_name("floor.tif"), "w", **profile) as target:
        target.write(blank)
    return time.perf_counter() - began


class Remote:
    def __init__(self, project: Project, files: dict[str, Path]) -> None:
        self._project, self._files = project, files
        self._inputs: dict[str, Any] = {}
        self._first_runs: dict[str, float] = {}

    def rest(self, recipe: Recipe) -> float:
        """From submitting to the finished result."""
        return self._timed(recipe)[0]

    def _timed(self, recipe: Recipe) -> tuple[float, Any]:
        inputs = {name: self._input(name) for name in recipe.input_kinds()}
        began = time.perf_counter()
        (made,) = self._project.run(recipe.model_dump(mode="json"), inputs).values()
        key = recipe.keys({name: name for name in inputs})[recipe.outputs[0]]
        # Equal steps are computed once, so only the first run says how long it takes.
        return self._first_runs.setdefault(key, time.perf_counter() - began), made

    def _input(self, name: str) -> Any:
        if name not in self._inputs:
            if name in MADE:
                self._inputs[name] = self._timed(_making(name))[1]
            elif name == "design":
                self._inputs[name] = self._labelled_sample()
            elif self._files[name].suffix == ".tif":
                self._inputs[name] = self._project.add_scene(self._files[name])
            else:
                self._inputs[name] = self._project.add_samples(self._files[name], purpose=name)
        return self._inputs[name]

    def _labelled_sample(self) -> ReferenceSample:
        """A sample of the map, whose labels agree with it five times in six."""
        sample = self._project.draw_reference(self._input("map"), size=400, seed=0)
        file = self._files["design"].with_name("drawn.json")
        mapped = load_design(sample.download(file, revealed=True)).strata
        for index, code in enumerate(mapped):
            sample.label(index + 1, code if index % 6 else mapped[index - 1])
        return sample
