"""Where features meet: quotas, corrections, dates, and samples that must not rate their own map."""

import pytest

from tests.support.api import Caller
from tests.support.small_landscape import landscape_files  # noqa: F401


def run(project, op, params=None, **inputs):
    step = {"id": "made", "op": op, "inputs": {n: n for n in inputs}, "params": params or {}}
    body = {"recipe": {"steps": [step], "outputs": ["made"]}, "inputs": inputs}
    return project.job("jobs", body)["results"][0]


def on_scene(project):
    return {"scene_id": project.scene["id"]}


def training_set(project):
    return {"sample_set_id": project.items("sample-sets")[0]["id"]}


def hold_out(project):
    """Move every other sample to a test set."""
    number = project.post("sample-sets", {"name": "Test", "purpose": "test"})["id"]
    moved = [{"id": one["id"], "revision": 1, "set_id": number} for one in project.items("samples")]
    project.post("samples/edits", {"update": moved[::2]})
    return number


def guided_map(project, *steps, **inputs):
    body = {"name": "Guided", "inputs": {"scene": on_scene(project)} | inputs, "steps": steps}
    return project.job(f"procedures/{project.post('procedures', body)['id']}/maps")["results"][0]


def table_of(job):
    return job["results"][0]["table"]


def test_a_project_past_its_quota_can_be_assessed_and_taken_out(app, stocked):
    made = stocked.classify()
    Caller.new_user(app, admin=True).patch(f"admin/storage/{stocked.id}", {"quota_gb": 1e-6})
    stocked.post("classifications", on_scene(stocked) | {"method": "tree"}, 413)
    stocked.job(f"results/{made['id']}/assessments")
    stocked.job("reference-samples", {"map_id": made["id"], "size": 18, "allocation": "equal"})
    for job in (
        stocked.job(f"results/{made['id']}/reports", {"format": "zip"}),
        stocked.job("archives"),
    ):
        assert stocked.request("GET", job["outcome"]["download"]).content[:2] == b"PK"


def test_correcting_a_scene_makes_its_results_stale(stocked):
    made, scene, bands = stocked.classify(), f"scenes/{stocked.scene['id']}", stocked.scene["bands"]

    def stale():
        return stocked.get(f"results/{made['id']}")["stale"]

    stocked.patch(scene, {"name": "Renamed"})
    assert not stale()
    stocked.patch(scene, {"bands": [band | {"scale": 0.5} for band in bands]})
    assert stale()
    stocked.patch(scene, {"bands": bands})
    stocked.delete(scene)
    assert not stale()


def test_a_sample_set_cannot_end_before_it_starts(project):
    dates = {"valid_from": "2020-06-01", "valid_to": "2020-05-31"}
    assert "before it starts" in project.post("sample-sets", {"name": "A"} | dates, 422)["detail"]
    path = f"sample-sets/{training_set(project)['sample_set_id']}"
    project.patch(path, {"valid_from": "2020-06-01"})
    project.patch(path, {"valid_to": "2020-05-31"}, 422)
    assert project.items("sample-sets")[0]["valid_to"] is None
    project.patch(path, {"valid_to": "2020-06-01"})


def test_a_map_says_when_its_scene_lies_outside_its_samples_dates(stocked):
    path = f"sample-sets/{training_set(stocked)['sample_set_id']}"
    stocked.patch(path, {"valid_to": "2020-12-31"})
    stocked.post("sample-sets", {"name": "Empty", "valid_to": "1990-01-01"})
    notes = {}
    for day in ("2020-12-31", "2021-01-01"):
        stocked.patch(f"scenes/{stocked.scene['id']}", {"date": day})
        notes[day] = [note for note in stocked.classify()["notes"] if "imagery is from" in note]
    assert notes["2020-12-31"] == []
    (note,) = notes["2021-01-01"]
    assert "2021-01-01, and the samples of Training hold until 2020-12-31" in note


@pytest.mark.parametrize("layer", ["rasterised samples", "segment means"])
def test_no_score_is_cross_validated_through_a_layer_that_leaks(stocked, layer):
    image, test_set = on_scene(stocked), hold_out(stocked)
    if layer == "segment means":
        segments = {"result_id": run(stocked, "segment", image=image)["id"]}
        made = run(stocked, "segment_means", image=image, segments=segments)
    else:
        made = run(stocked, "rasterize", image=image, samples=training_set(stocked))
    features = image | {"layers": [{"result_id": made["id"]}]}
    compared = {"feature_sets": [features | {"name": "A"}], "methods": [{"op": "tree"}]}
    by_folds = {"cross_validate": True}
    refused = [
        ("comparisons", compared),
        ("reviews", features | {"method": "tree", "op": "cross_validate"}),
        (f"results/{stocked.classify(method='auto', **features)['id']}/assessments", by_folds),
    ]
    assess = f"results/{stocked.classify(method='tree', **features)['id']}/assessments"
    if layer == "segment means":
        stocked.job(assess, by_folds)  # by object
    else:
        refused.append((assess, by_folds))
    for path, body in refused:
        assert "test samples" in stocked.job(path, body, "failed")["error"]
    stocked.job("comparisons", compared | {"test_set_id": test_set})


def test_a_layer_from_other_samples_may_be_cross_validated(stocked):
    others = {"sample_set_id": hold_out(stocked)}
    made = run(stocked, "rasterize", image=on_scene(stocked), samples=others)
    tree = stocked.classify(method="tree", layers=[{"result_id": made["id"]}])
    job = stocked.job(f"results/{tree['id']}/assessments", {"cross_validate": True})
    assert table_of(job)["basis"] == "cross_validated"


def test_samples_that_named_the_clusters_cannot_test_the_map(stocked):
    step = {"kind": "cluster", "method": "kmeans", "purity": 0}
    made = guided_map(stocked, step, samples=training_set(stocked))
    hold_out(stocked)  # too late
    job = stocked.job(f"results/{made['id']}/assessments", state="failed")
    assert "No test pixel is left" in job["error"]


def test_a_guided_map_is_assessed_alike_after_a_class_is_renamed(stocked):
    first, second, *_ = stocked.items("classes")
    tree = {"test": "nir > 0.2", "yes": first["name"], "no": second["name"]}
    made = guided_map(stocked, {"kind": "rules", "tree": tree})
    hold_out(stocked)
    before = table_of(stocked.job(f"results/{made['id']}/assessments"))
    stocked.patch(f"classes/{first['id']}", {"name": "Renamed"})
    assert table_of(stocked.job(f"results/{made['id']}/assessments")) == before


def test_samples_that_only_bound_a_map_have_not_trained_it(stocked):
    west, south, east, north = stocked.scene["bounds"]
    ring = [[west, south], [east, south], [east, north], [west, north], [west, south]]
    area = stocked.post("sample-sets", {"name": "Study area", "purpose": "test"})["id"]
    shape = {"geometry": {"type": "Polygon", "coordinates": [ring]}, "set_id": area}
    stocked.post("samples", shape | {"class_id": stocked.items("classes")[0]["id"]})
    clipped = run(stocked, "clip", image=on_scene(stocked), area={"sample_set_id": area})
    made = stocked.classify(scene_id=None, result_id=clipped["id"])
    design = {"map_id": made["id"], "size": 18, "allocation": "equal"}
    drawn = stocked.job("reference-samples", design)["outcome"]
    path = f"reference-samples/{drawn['reference_sample_id']}"
    for number in range(1, 19):
        label = {"code": made["legend"][0]["code"]}
        stocked.request("PUT", f"{path}/points/{number}/label", json=label)
    assert table_of(stocked.job(f"{path}/estimates"))["points"]["used"] > 9


def test_samples_that_made_a_layer_cannot_judge_a_comparison(stocked):
    made = run(stocked, "rasterize", image=on_scene(stocked), samples=training_set(stocked))
    features = on_scene(stocked) | {"name": "A", "layers": [{"result_id": made["id"]}]}
    body = {"feature_sets": [features], "methods": [{"op": "tree"}]}
    job = stocked.job("comparisons", body | {"test_set_id": hold_out(stocked)}, "failed")
    assert "No test pixel" in job["error"]


def test_a_sample_edited_twice_in_one_batch_keeps_both_states(stocked):
    sample = stocked.items("samples")[0]["id"]
    change, deletion = {"id": sample, "revision": 1, "name": "A"}, {"id": sample, "revision": 2}
    stocked.post("samples/edits", {"update": [change], "delete": [deletion]})
    restored = stocked.post(f"samples/{sample}/restore", {"to_revision": 2})["properties"]
    assert (restored["name"], restored["revision"]) == ("A", 4)
