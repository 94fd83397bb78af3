import csv
import json

import pytest

from tests.api.test_access import join
from vereda.client.connection import JobFailed
from vereda.formats.maps import open_map
from vereda.workflows.classification import classification_recipe
from vereda.workflows.trained_on import trained_on


@pytest.fixture(scope="module")
def truth_at(landscape_files):
    truth = open_map(landscape_files.truth)
    codes = truth.read().values[0]

    def name(lon, lat):
        row, column, *_ = truth.grid.pixel_at(float(lon), float(lat))
        return truth.info.legend[codes[row, column]].name

    return name


@pytest.fixture
def drawn(stocked):
    """The project, with `made`, a map, and `path`, where its sample of 18 points lives."""
    stocked.made = stocked.classify()
    design = {"map_id": stocked.made["id"], "size": 18, "allocation": "equal", "seed": 1}
    number = stocked.job("reference-samples", design)["outcome"]["reference_sample_id"]
    stocked.path = f"reference-samples/{number}"
    return stocked


def put(caller, path, body, expect=204):
    return caller.request("PUT", path, expect, json=body)


def fill_in(path, truth_at):
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert {row["class"] for row in rows} == {""}
    assert "stratum" not in rows[0]
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        for row in reversed(rows):
            writer.writerow(row | {"class": truth_at(row["longitude"], row["latitude"]).upper()})


def test_from_design_through_field_work_to_estimates(stocked, truth_at, tmp_path):
    project = stocked.python_client().project(stocked.id)
    made = project.result(stocked.classify()["id"])
    planned = project.plan_reference(made, target_standard_error=0.02, floor=30)
    sample = project.draw_reference(made, target_standard_error=0.02, floor=30, seed=3)
    assert (sample.size, sample.design["strata"]) == (400, planned)
    with pytest.raises(JobFailed, match="Label some first"):
        sample.estimate()

    fill_in(sample.download(tmp_path / "points.csv"), truth_at)
    assert sample.import_labels(tmp_path / "points.csv").progress["labelled"] == 400
    found = sample.estimate()
    assert found.basis == "design_based"
    assert found.points.used + found.points.in_training == 400
    assert found.points.in_training > 0
    assert sum(area.area_ha for area in found.areas) == pytest.approx(made.areas().total_ha)

    result = stocked.items("results", parent_id=made.id)[-1]
    row, column = next(
        (i, j) for i, cells in enumerate(found.matrix) for j, n in enumerate(cells) if n and i != j
    )
    cell = {"mapped": found.codes[row], "reference": found.codes[column]}
    points = stocked.get(f"results/{result['id']}/cell", **cell)["points"]
    assert len(points) == found.matrix[row][column]
    assert {truth_at(one["lon"], one["lat"]) for one in points} == {found.classes[column]}

    assert not result["stale"]
    sample.settle(1, sample.points()[0]["labels"][0]["code"])
    assert project.result(result["id"]).stale

    merged = made.derive("recode", classes={"Pasture": "Farmland", "Cropland": "Farmland"})
    coarse = sample.estimate(merged)
    assert "Stehman" in coarse.estimator
    hectares = {area.name: area.area_ha for area in [*found.areas, *coarse.areas]}
    assert hectares["Farmland"] == pytest.approx(hectares["Pasture"] + hectares["Cropland"])
    (difference,) = sample.compare(merged, made).differences
    assert difference.difference == pytest.approx(coarse.overall_accuracy - found.overall_accuracy)


def test_a_labeller_learns_nothing_of_the_map(site, drawn):
    labeller, path = join(site, drawn, "labeller"), drawn.path
    put(drawn, f"{path}/points/1/label", {"code": 1, "note": "The owner's"})
    (shown,), points = labeller.items("reference-samples"), labeller.items(f"{path}/points")
    assert [shown[name] for name in ("design", "map_id", "progress")] == [None] * 3
    assert [point["number"] for point in points] == list(range(2, 19))
    for caller in (labeller, drawn):
        assert [*caller.items(f"{path}/points")[0]] == ["number", "lon", "lat", "outline", "labels"]
    for route in (f"{path}/export", f"results/{drawn.made['id']}/cell?mapped=1&reference=1"):
        labeller.get(route, 403)
    labeller.get(f"{path}/points", 403, which="all")
    labeller.post(f"{path}/estimates", {}, 403)
    put(labeller, f"{path}/points/2/settlement", {"code": 1}, 403)
    strata = json.loads(drawn.request("GET", f"{path}/export?format=json").text)["sample"]["strata"]
    assert strata != sorted(strata)


def test_points_are_shared_labelled_twice_and_settled(site, drawn):
    first, second, path = join(site, drawn, "labeller"), join(site, drawn, "labeller"), drawn.path
    put(drawn, f"{path}/assignments", {"user_ids": [join(site, drawn, "viewer").user_id]}, 422)
    sharing = {"user_ids": [first.user_id, second.user_id], "twice": 1 / 3}
    workloads = put(drawn, f"{path}/assignments", sharing, 200).json()["progress"]["workloads"]
    assert [one["assigned"] for one in workloads] == [12, 12]
    own, other = ({p["number"] for p in one.items(f"{path}/points")} for one in (first, second))
    assert len(own | other) == 18
    agreed, disputed, doubted, *_ = sorted(own & other)
    put(first, f"{path}/points/{min(other - own)}/label", {"code": 1}, 403)
    put(first, f"{path}/points/{agreed}/label", {"code": 999}, 422)
    for number, codes in {agreed: (1, 1), disputed: (1, 2), doubted: (None, None)}.items():
        for person, code in zip((first, second), codes, strict=True):
            put(person, f"{path}/points/{number}/label", {"code": code, "note": "<b>Hazy</b>"})
    assert max(len(point["labels"]) for point in first.items(f"{path}/points")) == 1
    assert first.get(path)["to_do"] == 9

    def progress():
        found = drawn.get(path)["progress"]
        return [found[n] for n in ("labelled", "unsure", "unsettled", "labelled_twice", "agreed")]

    assert progress() == [1, 1, 1, 2, 1]
    doubtful = drawn.items(f"{path}/points", which="doubtful")
    assert [point["number"] for point in doubtful] == [disputed, doubted]
    assert [one["author"] for one in doubtful[0]["labels"]] == [first.name, second.name]
    put(drawn, f"{path}/points/{disputed}/settlement", {"code": 2})
    put(drawn, f"{path}/assignments", {"user_ids": [second.user_id]}, 200)
    assert progress() == [2, 1, 0, 2, 1]
    assert second.get(path)["to_do"] == 15


def test_a_design_is_fixed_and_cannot_train(drawn):
    drawn.patch(drawn.path, {"design": {"seed": 2}}, 422)
    assert drawn.patch(drawn.path, {"add_classes": ["Wetland"]})["classes"][-1]["name"] == "Wetland"
    step = {"id": "model", "op": "mlc", "inputs": {"image": "scene", "samples": "points"}}
    inputs = {
        "scene": {"scene_id": drawn.scene["id"]},
        "points": {"reference_sample_id": drawn.get(drawn.path)["id"]},
    }
    body = {"recipe": {"steps": [step], "outputs": ["model"]}, "inputs": inputs}
    assert "not reference" in drawn.post("jobs", body, 422)["detail"]


def test_samples_that_only_outline_the_area_do_not_count_as_training():
    recipe = classification_recipe("mlc", within_area=True)
    assert trained_on(recipe, "map")[0] == ["samples"]
