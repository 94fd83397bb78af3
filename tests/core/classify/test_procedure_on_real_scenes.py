"""Samples stand in for the analyst. Run with -s to print the figures of docs/guided-mapping.md."""

import pytest

from tests.support.data import real_data
from vereda.assess.held_out import assess
from vereda.engine.evaluation import Evaluation
from vereda.formats.images import open_image
from vereda.formats.vectors import read_samples
from vereda.workflows.procedure import Procedure

ROUNDS = [
    {"kind": "cluster", "clusters": 50, "purity": 0.9},
    {"kind": "cluster", "clusters": 30, "among": "mixed", "purity": 0},
]


def mapped(steps, folder, pattern, bands=(), **inputs):
    scene = open_image(sorted(folder.glob(pattern)))
    return Evaluation(
        Procedure(steps=steps).recipe(), {"scene": scene.select(bands) if bands else scene} | inputs
    )


def accuracy(name, made, reference):
    found = assess(made.value("map"), reference).overall_accuracy
    print(f"{name}: {found:.1%}")
    return found


def test_two_rounds_map_the_amazon_scene():
    folder = real_data("amazon-tm")
    made = mapped(ROUNDS, folder, "*_B[1-57].TIF", samples=read_samples(folder / "train.gpkg"))
    # Lu et al. (2012) report over 93% for the procedure, on other Amazon scenes.
    assert accuracy("Amazon", made, read_samples(folder / "test.gpkg")) > 0.93


@pytest.mark.parametrize(
    ("name", "first", "second", "bands", "field", "trained_there"),
    [
        ("costa-rica-tm", "*2001.tif", "*1986.tif", (), "class_1986", 0.857),
        ("chiapas-etm", "*1999*.gtif", "*2002*.gtif", (1, 2, 3, 4, 5, 6), "class", 0.566),
    ],
)
def test_replay_comes_near_training_on_that_date(name, first, second, bands, field, trained_there):
    """`trained_there` is scikit-learn 1.9.1's maximum likelihood, on the same test pixels."""
    folder = real_data(name)
    made = mapped(ROUNDS, folder, first, bands, samples=read_samples(folder / "train.gpkg"))
    accuracy(f"{name}, labelled date", made, read_samples(folder / "test.gpkg"))
    labelled = [made.value(f"labels{n}").signatures for n in (1, 2)]
    steps = [s | {"purity": None, "signatures": x} for s, x in zip(ROUNDS, labelled, strict=True)]
    reference = read_samples(folder / "test.gpkg", field)
    again = mapped(steps, folder, second, bands)
    replayed = accuracy(f"{name}, replayed", again, reference)
    assert replayed > trained_there - 0.05

    for number, old in enumerate(labelled, 1):
        found = mapped(steps, folder, second, bands).value(f"clusters{number}").signatures
        labels = (old.labels + [None] * 50)[: len(found.clusters)]
        steps[number - 1] |= {"signatures": found.called(labels)}
    by_number = accuracy(f"{name}, by number", mapped(steps, folder, second, bands), reference)
    if name == "costa-rica-tm":  # under the clouds of Chiapas, neither way makes a usable map
        assert replayed > by_number
