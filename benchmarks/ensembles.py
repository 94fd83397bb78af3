"""Run the many-scenes and the two-stage workflows on public imagery, and print their tables."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from vereda.assess.held_out import assess
from vereda.engine import Band, Raster, Table
from vereda.engine.bands import Role
from vereda.engine.evaluation import Evaluation
from vereda.engine.operation import Value
from vereda.engine.store import Store
from vereda.formats.images import open_image
from vereda.formats.vectors import read_samples
from vereda.simulate import simulate
from vereda.workflows.templates import Given, find_template

Inputs = dict[str, Sequence[Value]]
_LANDSAT: tuple[Role, ...] = ("blue", "green", "red", "nir", "swir1", "swir2", "thermal")


def _samples(folder: Path) -> Inputs:
    training, test = (read_samples(folder / f"{part}.gpkg") for part in ("train", "test"))
    return {"training": [training], "test": [test]}


def _slovenia_scenes(data: Path) -> Inputs:
    folder = data / "slovenia-s2"
    return {
        "scenes": [open_image([f]) for f in sorted(folder.glob("S2_*.tif"))],
        **_samples(folder),
    }


def _slovenia_ndvi(data: Path) -> Inputs:
    folder = data / "slovenia-s2"
    ndvi, masks = (open_image([folder / name]) for name in ("ndvi.tif", "cloud_mask.tif"))
    return {"scenes": [ndvi], "masks": [masks], **_samples(folder)}


def _chiapas(data: Path) -> Inputs:
    folder = data / "chiapas-etm"
    bands = [Band(name=role, role=role) for role in _LANDSAT]
    bands.append(Band(name="Fmask", role="quality", flags="fmask"))
    scenes = [open_image([f]).described(bands=tuple(bands)) for f in sorted(folder.glob("*.gtif"))]
    return {"scenes": scenes, **_samples(folder)}


def _north_carolina(data: Path) -> Inputs:
    folder = data / "north-carolina-etm"
    image = open_image(sorted(folder.glob("lsat7_2000_[1-5]0.tif")))  # band 7 hides a class
    bands = tuple(Band(name=role, role=role, units="dn") for role in _LANDSAT[: len(image.bands)])
    return {"scene": [image.described(bands=bands)], **_samples(folder)}


def _simulated(data: Path) -> Inputs:
    made = simulate()
    return {
        "scene": [made.image],
        "scenes": made.dates,
        "training": [made.training],
        "test": [made.test],
    }


_PLAIN = {"effects": False, "classifiers": []}
RUNS: dict[str, tuple[str, Callable[[Path], Inputs], dict[str, Any]]] = {
    "slovenia-scenes": ("cloudy-scenes", _slovenia_scenes, {}),
    "slovenia-ndvi": (
        "cloudy-scenes",
        _slovenia_ndvi,
        {"bands_per_date": 1, "trees": 20, **_PLAIN},
    ),
    "chiapas": ("cloudy-scenes", _chiapas, {}),
    "chiapas-tides": ("cloudy-scenes", _chiapas, {"submerged": ["water"], **_PLAIN}),
    "simulated-dates": ("cloudy-scenes", _simulated, {}),
    "north-carolina": ("two-stages", _north_carolina, {}),
    "simulated-stages": ("two-stages", _simulated, {}),
}


def run(name: str, offered: Inputs, params: dict[str, Any], store: Store) -> None:
    template = find_template(name)
    filled = {slot: values for slot, values in offered.items() if slot in template.slots}
    workflow = template.with_params(params).build(
        {
            slot: [Given(slot, one.bands if isinstance(one, Raster) else ()) for one in values]
            for slot, values in filled.items()
        }
    )
    evaluation = Evaluation(workflow.recipe, workflow.bind(filled), store=store)
    for step in ("curve", "tides", "effects", "comparison"):
        if step in workflow.titles and isinstance(table := evaluation.value(step), Table):
            print(f"\n### {workflow.titles[step]}\n")
            for row in table.rows():
                print(*(f"{c:.3f}" if isinstance(c, float) else c for c in row[:11]), sep=" | ")
    print("", *workflow.notes, *evaluation.notes("comparison"), sep="\n- ", flush=True)
    if name == "two-stages":  # the study's headline figure, to show what it is worth
        for step in ("first.map", "second.map"):
            found = assess(evaluation.value(step), filled["training"][0])  # type: ignore[arg-type]
            print(f"- {step} on its training samples, NOT accuracy: {found.overall_accuracy:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ensembles", description=__doc__)
    parser.add_argument("data", type=Path, help="holds a folder for each set")
    parser.add_argument("--only", nargs="+", choices=list(RUNS), default=list(RUNS))
    options = parser.parse_args()
    for title in options.only:
        name, inputs, params = RUNS[title]
        print(f"\n## {name} on {title} {params or ''}", flush=True)
        with TemporaryDirectory() as folder:
            run(name, inputs(options.data), params, Store(Path(folder)))


if __name__ == "__main__":
    main()
