"""Preparation over REST, on real products."""

import pytest

from tests.support.data import real_data


def add(project, name, pattern):
    return {"scene_id": project.add_scene(*sorted(real_data(name).glob(pattern)))["id"]}


def request(op, inputs, live=False, **params):
    step = {"id": "out", "op": op, "inputs": {port: port for port in inputs}, "params": params}
    return {"recipe": {"steps": [step], "outputs": ["out"]}, "inputs": inputs, "live": live}


def run(project, op, inputs, **options):
    return project.job("jobs", request(op, inputs, **options))["results"][0]


def of(result):
    return {"result_id": result["id"]}


def pixel(project, result, lon, lat):
    return project.get(f"layers/{result['layer']}/pixel", lon=lon, lat=lat)["values"]


def middle(result):
    west, south, east, north = result["bounds"]
    return (west + east) / 2, (south + north) / 2


def test_a_level1_product_is_corrected_cleared_of_cloud_and_measured(project):
    scene = add(project, "amazon-tm", "LT5*")
    surface = run(project, "calibrate", {"image": scene}, to="cost")
    assert any("B1 57" in note for note in surface["notes"])
    clouds = run(project, "detect_clouds", {"image": scene})
    live = run(project, "mask", {"image": of(surface), "mask": of(clouds)}, live=True)
    assert pixel(project, live, *middle(live)) == pixel(project, surface, *middle(live))

    water = run(project, "water_mask", {"image": of(live)})
    shore = run(project, "shore_distance", {"map": of(water)})
    (wet,), (metres,) = (pixel(project, each, *middle(live)) for each in (water, shore))
    assert (metres > 0) == (wet == 1)
    point = {"geometry": {"type": "Point", "coordinates": middle(live)}}
    distance = run(project, "distance", {"image": scene, "shapes": point})
    lon, lat = middle(live)
    assert pixel(project, distance, lon, lat + 0.01) == pytest.approx([1106], abs=30)


def test_a_level2_product_is_masked_but_not_corrected_again(project):
    scene = add(project, "colombia-c2", "LC08*")
    failed = project.job("jobs", request("calibrate", {"image": scene}, to="dos1"), "failed")
    assert "already surface reflectance" in failed["error"]
    masked = run(project, "mask_quality", {"image": scene}, hide=["cloud", "water"])
    assert [band["role"] for band in masked["bands"]][-1] == "swir2"


def test_residuals_come_as_rows(project):
    inputs = {
        "image": add(project, "amazon-tm", "*B7.TIF"),
        "reference": add(project, "amazon-tm", "*B5.TIF"),
    }
    fit = run(project, "registration_residuals", inputs)
    head, *points, total = project.get(f"results/{fit['id']}/rows")
    assert (head[0], len(points)) == ("Point", len(fit["table"]["points"]))
    assert total[-2] == fit["table"]["rmse_px"] < 0.1
    moved = run(project, "register", inputs)
    assert "not a table" in project.get(f"results/{moved['id']}/rows", expect=422)["detail"]
