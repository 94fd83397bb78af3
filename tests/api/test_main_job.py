import csv
import io
import zipfile

import numpy as np
import pytest
import rasterio
import shapely

from tests.support.tiles import middle_tile, picture, tile_position


def test_a_map_comes_with_its_legend_and_areas(stocked):
    made = stocked.classify()
    (areas,) = stocked.items("results", parent_id=made["id"])
    assert [entry["name"] for entry in made["legend"]][:2] == ["Cropland", "Forest"]
    missing_corner = 80 * 81 // 2
    assert areas["table"]["total_ha"] == pytest.approx((640**2 - missing_corner) * 0.09)


def test_accuracy_is_on_test_samples_or_else_cross_validated(stocked, landscape_files):
    path = f"results/{stocked.classify()['id']}/assessments"
    assert stocked.job(path)["results"][0]["table"]["basis"] == "cross_validated"

    test = stocked.post("sample-sets", {"name": "Field visit", "purpose": "test"})
    stocked.add_samples(landscape_files.test, set_id=test["id"])
    stocked.add_samples(landscape_files.training, set_id=test["id"])
    (result,) = stocked.job(path)["results"]
    assert (result["table"]["basis"], result["table"]["pixel_count"]) == ("held_out", 72 * 36)
    assert "used in training: 2,592 pixels" in result["notes"][0]

    text = stocked.request("GET", f"results/{result['id']}/download").content.decode("utf-8-sig")
    header, *rows = csv.reader(io.StringIO(text))
    assert header[0] == "Map (rows) \\ Reference (columns)"
    assert [list(map(int, row[1:7])) for row in rows[:6]] == result["table"]["matrix"]


def test_renaming_a_class_does_not_change_an_earlier_maps_accuracy(stocked, landscape_files):
    stocked.add_samples(
        landscape_files.test,
        set_id=stocked.post("sample-sets", {"name": "Test", "purpose": "test"})["id"],
    )
    path = f"results/{stocked.classify()['id']}/assessments"
    before = stocked.job(path)["results"][0]["table"]["matrix"]
    stocked.patch(f"classes/{stocked.items('classes')[1]['id']}", {"name": "Floresta", "code": 40})
    assert stocked.job(path)["results"][0]["table"]["matrix"] == before


def test_training_samples_cannot_assess_their_own_map(stocked):
    body = {"sample_set_id": stocked.items("sample-sets")[0]["id"]}
    job = stocked.job(f"results/{stocked.classify()['id']}/assessments", body, "failed")
    assert "used in training" in job["error"]


def test_the_download_is_a_cog_that_a_gis_can_label(stocked, tmp_path):
    made = stocked.classify(name='Mapa "final" ../2020')
    response = stocked.request("GET", f"results/{made['id']}/download?format=zip")
    zipfile.ZipFile(io.BytesIO(response.content)).extractall(tmp_path)
    assert 'label="Water"' in (tmp_path / "Mapa-final-2020.qml").read_text()
    assert "<Category>Water" in (tmp_path / "Mapa-final-2020.tif.aux.xml").read_text()
    with rasterio.open(tmp_path / "Mapa-final-2020.tif") as found:
        assert found.tags(ns="IMAGE_STRUCTURE")["LAYOUT"] == "COG"
        assert (found.nodata, found.crs.to_epsg(), found.overviews(1)) == (0, 32722, [2, 4])
        assert found.colormap(1)[6] == (0, 114, 178, 255)


def test_bands_and_an_area_limit_the_map(stocked):
    west, south, east, north = stocked.scene["bounds"]
    half = shapely.box(west - 1, south - 1, east + 1, (south + north) / 2)
    made = stocked.classify(bands=["red", 4], area=half.__geo_interface__)
    assert made["recipe"]["steps"][0]["params"] == {"bands": ["red", 4]}
    (areas,) = stocked.items("results", parent_id=made["id"])
    assert areas["table"]["total_ha"] == pytest.approx(640**2 * 0.09 / 2, rel=0.005)


def test_tiles_show_the_pixel_that_lies_there(stocked):
    made = stocked.classify()
    colours = {entry["name"]: entry["colour"] for entry in made["legend"]}
    tilejson = stocked.get(f"layers/{made['layer']}/tilejson")
    for sample in stocked.items("samples")[::9]:
        # Each plot's middle is a pixel corner, so step about half a pixel off it.
        lon, lat = np.add(shapely.geometry.shape(sample["geometry"]).centroid.coords[0], 0.00013)
        x, y = tile_position(lon, lat, 15)
        tile = stocked.http.get(tilejson["tiles"][0].format(z=15, x=int(x), y=int(y)))
        shown = picture(tile.content)[int(y % 1 * 256), int(x % 1 * 256)]
        name = stocked.get(f"layers/{made['layer']}/pixel", lon=lon, lat=lat)["class_name"]
        assert "#" + bytes(shown[:3]).hex() == colours[name]
    assert tile.headers["cache-control"].startswith("private")


def test_a_scene_shows_in_any_band_combination_and_at_any_zoom(stocked):
    layer = f"layers/{stocked.scene['layer']}"
    natural, infrared = (
        stocked.get(f"{layer}/tilejson"),
        stocked.get(f"{layer}/tilejson", bands="nir,3,2"),
    )
    assert (natural["bands"], infrared["bands"]) == ([3, 2, 1], [4, 3, 2])
    one, other = (
        picture(stocked.http.get(found["tiles"][0].format(**middle_tile(found, 9))).content)
        for found in (natural, infrared)
    )
    np.testing.assert_array_equal(one[..., 0], other[..., 1])
    assert set(np.unique(one[..., 3])) == {0, 255}


def test_a_result_keeps_its_samples_and_knows_when_they_change(stocked):
    made, again = stocked.classify(), stocked.classify()
    assert (made["key"], made["stale"]) == (again["key"], False)
    before = stocked.job(f"results/{made['id']}/assessments")["results"][0]

    stocked.delete(f"samples/{stocked.items('samples')[0]['id']}")
    assert stocked.get(f"results/{made['id']}")["stale"]
    assert stocked.job(f"results/{made['id']}/assessments")["results"][0]["key"] == before["key"]
    assert stocked.classify()["key"] != made["key"]


def test_a_further_training_set_makes_stale_only_maps_that_would_use_it(stocked, landscape_files):
    of_all = stocked.classify()
    of_one = stocked.classify(sample_set_id=stocked.items("sample-sets")[0]["id"])

    def stale():
        return [stocked.get(f"results/{made['id']}")["stale"] for made in (of_all, of_one)]

    further = stocked.post("sample-sets", {"name": "Second trip"})
    assert stale() == [False, False]
    stocked.add_samples(landscape_files.test, set_id=further["id"])
    assert stale() == [True, False]


def test_deleting_a_map_class_makes_the_maps_of_its_sub_classes_stale(stocked):
    child = stocked.items("classes")[0]
    parent, unused = (stocked.post("classes", {"name": name}) for name in ("Group", "Unused"))
    stocked.patch(f"classes/{child['id']}", {"parent_id": parent["id"]})
    made = stocked.classify()
    stocked.delete(f"classes/{unused['id']}")
    assert not stocked.get(f"results/{made['id']}")["stale"]
    stocked.delete(f"classes/{parent['id']}")
    assert stocked.get(f"results/{made['id']}")["stale"]


def test_regrouping_classes_leaves_the_accuracy_of_an_earlier_map_alone(stocked, landscape_files):
    tests = stocked.post("sample-sets", {"name": "Test", "purpose": "test"})
    stocked.add_samples(landscape_files.test, set_id=tests["id"])
    made = stocked.classify()

    def matrix():
        return stocked.job(f"results/{made['id']}/assessments")["results"][0]["table"]["matrix"]

    before = matrix()
    first, second, *_ = stocked.items("classes")
    stocked.patch(f"classes/{second['id']}", {"parent_id": first["id"]})
    assert matrix() == before

    made = stocked.classify()
    grouped = matrix()
    assert len(grouped) == len(before) - 1
    stocked.patch(f"classes/{second['id']}", {"parent_id": None})
    assert matrix() == grouped


def test_a_result_can_feed_another_recipe(stocked):
    step = {
        "id": "two",
        "op": "select_bands",
        "inputs": {"image": "scene"},
        "params": {"bands": [3, 4]},
    }
    body = {"recipe": {"steps": [step], "outputs": ["two"]}}
    (two,) = stocked.job("jobs", body | {"inputs": {"scene": {"scene_id": stocked.scene["id"]}}})[
        "results"
    ]
    chained = stocked.classify(scene_id=None, result_id=two["id"])
    assert chained["key"] == stocked.classify(bands=[3, 4])["key"]
    assert [step["op"] for step in chained["recipe"]["steps"]] == [
        "select_bands",
        "mlc",
        "classify",
    ]

    wrong = stocked.post(
        "jobs",
        body | {"inputs": {"scene": {"geometry": shapely.Point(0, 0).__geo_interface__}}},
        422,
    )
    assert "must be of kind image" in wrong["detail"]


def test_a_class_with_no_usable_pixel_is_named_and_nothing_is_lost(stocked):
    snow = stocked.post("classes", {"name": "Snow"})
    far = stocked.post(
        "samples", {"class_id": snow["id"], "geometry": shapely.Point(8, 46).__geo_interface__}
    )
    job = stocked.job("classifications", {"scene_id": stocked.scene["id"]}, "failed")
    assert "'Snow'" in job["error"]
    assert f"outside the image: sample {far['id']} (Snow)" in job["error"]
    assert (stocked.get("samples")["total"], stocked.items("results")) == (73, [])


@pytest.mark.parametrize(
    ("body", "named"),
    [({"method": "magic"}, "forest"), ({"params": {"tress": 5}}, "trees"), ({"scene": 1}, "scene")],
)
def test_a_wrong_request_is_refused_before_any_job(stocked, body, named):
    problem = stocked.post("classifications", {"scene_id": stocked.scene["id"]} | body, 422)
    assert named in problem["detail"]
