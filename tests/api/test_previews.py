"""The live preview, its reviews, and what becomes of old ones."""

import os
from datetime import timedelta

import numpy as np
import pytest
import shapely
from sqlalchemy import update

from tests.support.tiles import middle_tile, picture
from vereda.engine import Samples
from vereda_server.database.types import now
from vereda_server.jobs import expiry
from vereda_server.jobs.sweeper import tidy
from vereda_server.models import Job, Result


def tile(project, result):
    where = middle_tile(project.get(f"layers/{result['layer']}/tilejson"))
    address = "layers/{}/tiles/{z}/{x}/{y}.png".format(result["layer"], **where)
    return picture(project.request("GET", address).content)


def reclassify(project, sample):
    """Give a sample another class."""
    classes = [entry["id"] for entry in project.items("classes")]
    other = classes[classes.index(sample["properties"]["class_id"]) - 1]
    change = {"id": sample["id"], "revision": sample["properties"]["revision"], "class_id": other}
    return project.post("samples/edits", {"update": [change]})["updated"][0]


@pytest.mark.parametrize("method", ["mlc", "forest"])
def test_preview_equals_the_map_at_native_zoom(stocked, method):
    texture = {"op": "window_statistics", "params": {"bands": [4], "window": 5}}
    options = {"method": method, "features": [texture]}
    stocked.classify("previews", **options)
    reclassify(stocked, stocked.items("samples")[0])
    live = tile(stocked, stocked.classify("previews", **options))
    assert len(np.unique(live.reshape(-1, 4), axis=0)) > 3
    np.testing.assert_array_equal(live, tile(stocked, stocked.classify(**options)))


def test_auto_previews_a_forest_until_it_has_chosen(stocked):
    before = stocked.classify("previews", method="auto")
    assert before["key"] == stocked.classify("previews", method="forest")["key"]
    assert "Auto has not chosen" in before["notes"][0]
    made = stocked.classify(method="auto", params={"search": False})
    after = stocked.classify("previews", method="auto")
    assert (after["key"], "Auto last chose" in after["notes"][0]) == (made["key"], True)
    assert stocked.classify("reviews", method="auto", op="confidence")["layer"]


def test_reviews_follow_the_samples_and_are_not_listed(stocked):
    wrong = reclassify(stocked, stocked.items("samples")[0])
    body = {"scene_id": stocked.scene["id"], "method": "mlc", "background": True}
    job = stocked.job("reviews", body | {"op": "check_samples"})
    assert job["queue"] == "review"
    assert job["results"][0]["table"]["doubts"][0]["sample_id"] == wrong["id"]
    client = stocked.python_client().project(stocked.id)
    found = client.review(client.scenes()[0], "uncertain_places", {"count": 3}, "mlc")
    assert len(found.table["places"]) == 3
    assert stocked.items("results") == []
    assert "needs more" in stocked.post("reviews", body | {"op": "areas"}, expect=422)["detail"]


def test_snapshot_follows_every_kind_of_edit(stocked, site):
    training = stocked.items("sample-sets")[0]["id"]

    def assert_current():
        made = stocked.classify("reviews", op="sample_statistics")
        with site.session() as session:
            key = session.get_one(Result, made["id"]).plan["sources"]["samples"]["key"]
        kept = Samples.load(site.files(stocked.id).store().path(key, "samples"))
        listed = [s for s in stocked.items("samples") if s["properties"]["set_id"] == training]
        codes = {entry["id"]: entry["code"] for entry in stocked.items("classes")}
        assert kept.ids.tolist() == [sample["id"] for sample in listed]
        assert kept.codes.tolist() == [codes[s["properties"]["class_id"]] for s in listed]
        shapes = [shapely.geometry.shape(sample["geometry"]) for sample in listed]
        assert shapely.equals_exact(kept.geometries, shapes, 1e-7).all()

    first, second, third, fourth = stocked.items("samples")[:4]
    test = stocked.post("sample-sets", {"name": "Test", "purpose": "test"})["id"]
    class_id = first["properties"]["class_id"]
    assert_current()
    for edits in (
        {"create": [{"class_id": class_id, "geometry": fourth["geometry"]}]},
        {"delete": [{"id": first["id"], "revision": 1}]},
        {"update": [{"id": second["id"], "revision": 1, "set_id": test}]},
        {"update": [{"id": third["id"], "revision": 1, "geometry": first["geometry"]}]},
        {"restore": [first["id"]]},
    ):
        stocked.post("samples/edits", edits)
        assert_current()
    stocked.patch(f"classes/{class_id}", {"code": 99})
    assert_current()


def test_old_previews_go_with_their_files_and_nothing_else(stocked, site, monkeypatch):
    monkeypatch.setattr(expiry, "KEEP_NEWEST", 1)
    store, sample = site.files(stocked.id).store().folder, stocked.items("samples")[0]

    def tidy_after(age):
        with site.session.begin() as session:
            jobs = update(Job).filter_by(project_id=stocked.id)
            session.execute(jobs.values(finished_at=now() - age))
        for path in store.iterdir():
            os.utime(path, ((now() - age).timestamp(),) * 2)
        tidy(site)
        return set(store.iterdir())

    shares_with_map = stocked.classify("previews")
    kept, of_map = stocked.classify(), set(store.iterdir())
    sample = reclassify(stocked, sample)
    overtaken = stocked.classify("previews", features=[{"op": "pca"}])
    of_overtaken = set(store.iterdir()) - of_map
    assert len(of_overtaken) == 3  # the samples, the components and the model
    reclassify(stocked, sample)
    newest, everything = stocked.classify("previews"), set(store.iterdir())

    assert tidy_after(timedelta(minutes=1)) == everything
    assert tidy_after(timedelta(hours=1)) == everything - of_overtaken
    for gone in (shares_with_map, overtaken):
        stocked.get(f"results/{gone['id']}", expect=404)
    assert tile(stocked, newest).any()
    assert tidy_after(timedelta(days=8)) == of_map
    stocked.job(f"results/{kept['id']}/assessments")
