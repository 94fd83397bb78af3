from pathlib import Path

from benchmarks.case import Case, Job
from vereda.engine.evaluation import output_files, run_recipe
from vereda.formats.images import open_image
from vereda.workflows.procedure import Procedure

_STEPS = [
    {
        "kind": "threshold",
        "formula": "(band(4) - band(3)) / (band(4) + band(3))",
        "high": 0,
        "label": "water",
    },
    {"kind": "cluster", "clusters": 50},
    {"kind": "cluster", "clusters": 30},
]


def _procedure(scene: Path, scratch: Path) -> Job:
    recipe = Procedure.model_validate({"steps": _STEPS}).recipe()
    files = output_files(recipe, scratch)
    return lambda: run_recipe(recipe, {"scene": open_image([scene / "scene.tif"])}, files)


CASES = [
    Case(
        "a threshold and two rounds of clusters",
        4096,
        _procedure,
    )
]
