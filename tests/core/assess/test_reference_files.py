"""A sample goes out as a file, and its labels come back."""

import csv
import json

import pytest
import typer
from typer.testing import CliRunner

from tests.support.reference import labelled_sample, with_errors
from vereda.assess.estimate import estimate
from vereda.cli.assess import assess
from vereda.cli.design import design
from vereda.engine.reference import UNLABELLED, UNSURE
from vereda.errors import UnreadableFile, UnsuitableInput
from vereda.formats.geotiff import write_geotiff
from vereda.formats.reference_files import load_design, read_labels, save_design, write_points
from vereda.formats.vectors import read_features
from vereda.simulate import simulate


@pytest.fixture(scope="module")
def truth():
    return simulate(side_px=192).truth


@pytest.fixture(scope="module")
def sample(truth):
    drawn = labelled_sample(truth, truth, method="simple", size=20)
    return drawn.with_labels([UNSURE, UNLABELLED, *drawn.labels[2:]])


def edit(path, change):
    rows = change(list(csv.DictReader(path.read_text("utf-8-sig").splitlines())))
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def run(command, *arguments):
    app = typer.Typer()
    app.command()(command)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.mark.parametrize("suffix", ["gpkg", "zip", "geojson", "kml", "gpx", "csv", "xlsx"])
def test_labels_and_notes_survive_each_format(sample, tmp_path, suffix):
    path = tmp_path / f"points.{suffix}"
    write_points(sample, path, revealed=True, remarks={3: "Açaí <b>palms</b>"})
    found = read_labels(read_features([path]), sample)
    assert found.labels == {n: code for n, code in enumerate(sample.labels, 1) if n != 2}
    assert found.remarks[3] == "Açaí <b>palms</b>"


def test_points_without_numbers_are_matched_by_pixel(sample, tmp_path):
    write_points(sample, path := tmp_path / "points.csv", revealed=True)
    edit(path, lambda rows: [{k: v for k, v in row.items() if k != "point"} for row in rows[:4:-1]])
    found = read_labels(read_features([path]), sample)
    assert found.labels == dict(list(enumerate(sample.labels, 1))[5:])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda rows: [rows[2] | {"point": "9"}], "cannot be matched"),
        (lambda rows: [rows[2] | {"point": "21"}], "cannot be matched"),
        (lambda rows: [rows[2] | {"class": "Forrest"}], "has the class 'Forrest'"),
        (lambda rows: [rows[2] | {"class": name} for name in ("Water", "Forest")], "two classes"),
        (lambda rows: rows[1:2], "No point of points.csv has a class"),
    ],
)
def test_a_wrong_file_is_refused(sample, tmp_path, change, words):
    write_points(sample, path := tmp_path / "points.csv", revealed=True)
    edit(path, change)
    with pytest.raises(UnsuitableInput, match=words):
        read_labels(read_features([path]), sample)


def test_an_edited_design_is_refused(sample, tmp_path):
    save_design(sample, path := tmp_path / "points.design.json")
    content = json.loads(path.read_text())
    path.write_text(json.dumps(content, indent=2))
    assert load_design(path) == sample
    content["sample"]["design"]["strata"][0]["area_ha"] *= 2
    path.write_text(json.dumps(content))
    with pytest.raises(UnreadableFile, match="changed after the points were drawn"):
        load_design(path)


def test_design_then_assess_on_the_command_line(truth, tmp_path):
    mapped, points = with_errors(truth), tmp_path / "points.csv"
    write_geotiff(mapped, first := tmp_path / "map.tif")
    write_geotiff(truth, second := tmp_path / "truth.tif")
    assert run(design, first, "--expect", "0.9", "--standard-error", 0.015).split()[-1] == "400"
    run(design, first, "--size", 330, "--seed", 0, "-o", points)
    with pytest.raises(UnsuitableInput, match="exists"):
        run(design, first, "-o", points)
    sample = labelled_sample(mapped, truth, size=330)
    edit(points, lambda rows: [r | {"class": c} for r, c in zip(rows, sample.labels, strict=True)])

    found = json.loads(run(assess, first, "--reference", points, "--json"))
    expected = estimate(mapped, sample)
    assert (found["basis"], found["matrix"]) == ("design_based", expected.matrix)
    assert found["overall_accuracy"] == pytest.approx(expected.overall_accuracy)
    shown = run(assess, first, "--reference", points)
    assert f"{expected.areas[0].area_ha:.3f}" in shown
    assert "map.tif  truth.tif" in run(assess, first, second, "--reference", points)
