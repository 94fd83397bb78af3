from concurrent.futures import ThreadPoolExecutor

import pytest
import shapely
from sqlalchemy import select

from vereda_server.models import SampleRevision


def square(west, south):
    return shapely.box(west, south, west + 1, south + 1).__geo_interface__


@pytest.fixture
def forest(project):
    return project.post("classes", {"name": "Forest"})["id"]


@pytest.fixture
def sample(project, forest):
    return project.post("samples", {"class_id": forest, "geometry": square(0, 0)})


def test_an_edit_keeps_history_and_a_stale_one_conflicts(site, project, sample):
    path = f"samples/{sample['id']}"
    moved = project.patch(path, {"revision": 1, "geometry": square(5, 5)})
    assert (moved["properties"]["revision"], moved["properties"]["author"]) == (2, project.name)
    conflict = project.patch(path, {"revision": 1, "geometry": square(7, 7)}, 409)
    assert conflict["current"] == moved
    with site.session() as session:
        earlier = session.scalars(select(SampleRevision).filter_by(sample_id=sample["id"])).one()
    assert earlier.geometry.bounds == (0, 0, 1, 1)


def test_of_simultaneous_edits_exactly_one_wins(project, sample):
    def move(west):
        body = {"revision": 1, "geometry": square(west, 0)}
        return project.http.patch(f"{project.root}/samples/{sample['id']}", json=body).status_code

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(move, range(1, 7))) == [200, *[409] * 5]


def test_a_deletion_can_be_undone(project, sample):
    project.delete(f"samples/{sample['id']}")
    assert project.items("samples") == []
    (restored,) = project.post("samples/edits", {"restore": [sample["id"]]})["restored"]
    assert project.items("samples") == [restored]
    assert restored["geometry"] == sample["geometry"]


def test_a_batch_is_all_or_nothing_and_safe_to_repeat(project, forest, sample):
    new = {"class_id": forest, "geometry": square(3, 3), "client_key": "a"}
    project.post(
        "samples/edits", {"create": [new], "delete": [{"id": sample["id"], "revision": 9}]}, 409
    )
    assert project.get("samples")["total"] == 1
    batch = {"create": [new], "update": [{"id": sample["id"], "revision": 1, "name": "Ridge"}]}
    assert project.post("samples/edits", batch) == project.post("samples/edits", batch)
    assert project.get("samples")["total"] == 2


def test_samples_are_paged_and_filtered_by_place(project, forest):
    new = [{"class_id": forest, "geometry": square(2 * n, 0)} for n in range(5)]
    ids = [made["id"] for made in project.post("samples/edits", {"create": new})["created"]]
    first = project.get("samples", limit=3)
    rest = project.get("samples", limit=3, after=first["next"])
    assert [found["id"] for found in first["items"] + rest["items"]] == ids
    assert (first["total"], rest["next"]) == (5, None)
    assert [found["id"] for found in project.items("samples", bbox="2.5,0,4.5,1")] == ids[1:3]
    assert [found["id"] for found in project.items("samples", id=ids[::2])] == ids[::2]
    assert first["items"][0] == project.get(f"samples/{ids[0]}")
    assert project.get("samples", after=ids[-1])["items"] == []


def test_a_bow_tie_keeps_both_loops_and_loses_its_heights(project, forest):
    ring = [[0, 0, 9], [2, 2, 9], [2, 0, 9], [0, 2, 9], [0, 0, 9]]
    made = project.post(
        "samples", {"class_id": forest, "geometry": {"type": "Polygon", "coordinates": [ring]}}
    )
    stored = shapely.geometry.shape(made["geometry"])
    assert (stored.area, stored.is_valid, stored.has_z) == (2, True, False)


@pytest.mark.parametrize(
    "geometry",
    [
        {"type": "Point", "coordinates": [500000, 9600000]},
        {"type": "Point", "coordinates": ["a", None]},
        {"type": "Polygon", "coordinates": []},
        {"type": "Polygon", "coordinates": [[[0, 0], [1, 1], [2, 2], [0, 0]]]},
    ],
)
def test_an_impossible_geometry_is_refused(project, forest, geometry):
    project.post("samples", {"class_id": forest, "geometry": geometry}, 422)


def test_classes_stay_distinct_and_keep_their_samples(project, forest, sample):
    project.post("classes", {"name": " FOREST "}, 409)
    project.post("classes", {"name": "Water", "code": 1}, 409)
    water = project.post("classes", {"name": "Water", "code": 311})
    assert (water["code"], water["colour"]) == (311, "#0072b2")
    assert "1 sample" in project.delete(f"classes/{forest}", 409)["detail"]
    project.patch(f"classes/{forest}", {"parent_id": forest}, 409)
    project.delete(f"classes/{water['id']}")
    assert [(c["name"], c["sample_count"]) for c in project.items("classes")] == [("Forest", 1)]


def test_a_project_keeps_one_training_set(project):
    (only,) = project.items("sample-sets")
    project.delete(f"sample-sets/{only['id']}", 409)
    project.patch(f"sample-sets/{only['id']}", {"purpose": "test"}, 409)
    assert project.items("sample-sets") == [only]
