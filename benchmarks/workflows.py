"""Run three published workflows on public imagery, and print their comparison tables."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from vereda.assess.comparison import Comparison
from vereda.engine import Raster
from vereda.engine.evaluation import Evaluation
from vereda.engine.operation import Value
from vereda.formats.images import open_image, open_stored
from vereda.formats.masks import usable
from vereda.formats.options import ImportOptions
from vereda.formats.vectors import read_samples
from vereda.simulate import simulate
from vereda.workflows.templates import Given, find_template

Inputs = dict[str, list[Value]]
Setup = tuple[Inputs, dict[str, Any]]
"""What is in each slot, and the parameters that differ from the published ones."""


def _image(path: Path, sensor: str | None = None) -> list[Value]:
    return [usable(open_stored([path], ImportOptions(sensor=sensor)))]


def _samples(folder: Path) -> Inputs:
    return {
        "training": [read_samples(folder / "train.gpkg")],
        "test": [read_samples(folder / "test.gpkg")],
    }


def _amazon(folder: Path) -> Setup:
    return {"scene": _image(next(folder.glob("*MTL.txt")))} | _samples(folder), {}


def _spain(folder: Path) -> Setup:
    images = {"scene": "*S2Hand.tif", "radar": "*S1Hand.tif"}
    return {n: _image(next(folder.glob(file))) for n, file in images.items()} | _samples(folder), {}


def _zurich(folder: Path) -> Setup:
    return {"scene": _image(folder / "image.tif", "quickbird")} | _samples(folder), {}


def _slovenia(folder: Path) -> Setup:
    inputs: Inputs = {
        "scene": _image(folder / "S2_L1C_2015-07-11.tif"),
        "series": [open_image([folder / "ndvi.tif"])],
        "masks": [open_image([folder / "cloud_mask.tif"])],
    }
    return inputs | _samples(folder), {"start": "2016-01-01", "end": "2016-12-31"}


def _simulated(folder: Path) -> Setup:
    made = simulate()
    images: Inputs = {"scene": [made.image], "pan": [made.pan], "radar": [made.radar]}
    samples: Inputs = {"training": [made.training], "test": [made.test]}
    return images | samples | {"series": list(made.dates)}, {}


SETS: dict[str, Callable[[Path], Setup]] = {
    "amazon-tm": _amazon,
    "spain-radar": _spain,
    "zurich-quickbird": _zurich,
    "slovenia-s2": _slovenia,
    "simulated": _simulated,
}
RUNS: list[tuple[str, str, dict[str, Any]]] = [
    ("amazon-experiments", "amazon-tm", {}),
    ("amazon-experiments", "spain-radar", {}),
    ("amazon-experiments", "simulated", {}),
    ("urban-rural", "zurich-quickbird", {}),
    ("urban-rural", "zurich-quickbird", {"edge_threshold": None, "min_difference": None}),
    ("urban-rural", "simulated", {}),
    ("objects-and-seasons", "slovenia-s2", {"scale": 40}),
    ("objects-and-seasons", "slovenia-s2", {}),
    ("objects-and-seasons", "simulated", {}),
]


def compare(name: str, folder: Path, changes: dict[str, Any]) -> tuple[Comparison, list[str]]:
    """A template's table on the set in `folder`, and the notes of the whole run."""
    template, (offered, params) = find_template(name), SETS[folder.name](folder)
    filled = {slot: values for slot, values in offered.items() if slot in template.slots}
    workflow = template.with_params(params | changes).build(
        {
            slot: [Given(slot, one.bands if isinstance(one, Raster) else ()) for one in values]
            for slot, values in filled.items()
        }
    )
    evaluation = Evaluation(workflow.recipe, workflow.bind(filled))
    table = evaluation.value("comparison")
    assert isinstance(table, Comparison)
    return table, [*workflow.notes, *evaluation.notes("comparison")]


def _print(table: Comparison) -> None:
    print("| Features | Method | Overall, % | Kappa | Against the first row, points (95%) |")
    print("|---|---|--:|--:|--:|")
    gains = {
        test.second: f"{-100 * test.difference:+.1f} "
        f"({-100 * test.interval[1]:+.1f} to {-100 * test.interval[0]:+.1f})"
        for test in table.tests
        if test.first == 0
    }
    for number, entry in enumerate(table.entries):
        assert entry.accuracy
        figures = f"{100 * entry.accuracy.overall_accuracy:.1f} | {entry.accuracy.kappa:.3f}"
        print(f"| {entry.features} | {entry.method} | {figures} | {gains.get(number, '')} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.workflows", description=__doc__)
    parser.add_argument("data", type=Path, help="holds a folder for each set")
    parser.add_argument("only", nargs="*", help="names of templates or sets; all must match")
    options = parser.parse_args()
    for name, data_set, changes in RUNS:
        if set(options.only) <= {name, data_set}:
            print(f"\n## {name} on {data_set} {changes or ''}\n", flush=True)
            table, notes = compare(name, options.data / data_set, changes)
            _print(table)
            print(*(f"- {note}" for note in notes), sep="\n", flush=True)


if __name__ == "__main__":
    main()
