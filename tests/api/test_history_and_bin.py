import pytest

from tests.support.api import Caller
from tests.support.small_landscape import landscape_files  # noqa: F401
from vereda_server.routes import activity


def point(x):
    return {"type": "Point", "coordinates": [x, 0.0]}


@pytest.fixture
def colleague(app, project):
    other = Caller.new_user(app)
    project.post("members", {"name": other.name, "role": "editor"})
    return other.within(project.id)


@pytest.fixture
def sample(project):
    forest = project.post("classes", {"name": "Forest"})
    return project.post("samples", {"geometry": point(1), "class_id": forest["id"]})


def test_a_member_learns_of_each_kind_of_change(monkeypatch, site, stocked, colleague):
    ours = colleague.python_client().project(stocked.id)
    seen = ours.activity()

    def news():
        nonlocal seen
        before, seen = seen, ours.activity(seen.revision)
        return {name for name, now in seen.versions.items() if now != before.versions[name]}

    assert (news(), seen.samples) == (set(), [])
    first = stocked.items("samples")[0]
    stocked.delete(f"samples/{first['id']}")
    assert (news(), seen.samples) == (set(), [{"id": first["id"], "revision": 2, "deleted": True}])
    stocked.patch(f"classes/{first['properties']['class_id']}", {"colour": "#010203"})
    stocked.patch(f"scenes/{stocked.scene['id']}", {"date": "2020-02-02"})
    assert news() == {"classes", "scenes"}
    stocked.classify("previews")
    stocked.post("sample-sets", {"name": "More"})
    assert news() == {"sample-sets"}
    stocked.classify()
    assert news() == {"results"}

    monkeypatch.setattr(site.broker, "send", lambda *_: None)
    job = stocked.post("classifications", {"scene_id": stocked.scene["id"], "method": "mlc"})
    assert [(one["id"], one["user"]) for one in ours.activity().jobs] == [(job["id"], stocked.name)]
    stocked.post(f"jobs/{job['id']}/cancel")
    monkeypatch.setattr(activity, "MAX_SAMPLES", 3)
    assert ours.activity(0).samples is None


def test_any_revision_can_be_restored_and_the_history_only_grows(project, colleague, sample):
    path, ours = f"samples/{sample['id']}", project.python_client().project(project.id)
    colleague.patch(path, {"revision": 1, "geometry": point(2), "name": "Moved"})
    colleague.delete(path)
    stale = project.post(f"{path}/restore", {"to_revision": 1, "revision": 2}, 409)
    assert stale["deleted"]
    project.post(f"{path}/restore", {"to_revision": 9}, 404)
    ours.restore_sample(sample["id"], 1)
    assert [
        (v.author, v.geometry, v.name, v.deleted) for v in ours.sample_history(sample["id"])
    ] == [
        (project.name, point(1), None, False),
        (colleague.name, point(2), "Moved", False),
        (colleague.name, point(2), "Moved", True),
        (project.name, point(1), None, False),
    ]


@pytest.mark.parametrize("since", ["nothing", "Forest", "Water"])
def test_a_sample_comes_back_with_its_deleted_class_and_set(project, sample, since):
    ours, properties = project.python_client().project(project.id), sample["properties"]
    project.post("sample-sets", {"name": "Other"})
    project.delete(f"samples/{sample['id']}")
    project.delete(f"classes/{properties['class_id']}")
    project.delete(f"sample-sets/{properties['set_id']}")
    if since != "nothing":
        project.post("classes", {"name": since})  # it takes the free code
    (item,) = ours.bin()
    assert (item.name, item.deleted_by) == ("1 sample of Forest", project.name)
    ours.restore(item)
    classes = project.items("classes")
    assert [one["sample_count"] for one in classes if one["name"] == "Forest"] == [1]
    assert len({one["code"] for one in classes}) == len(classes)
    assert [one["sample_count"] for one in project.items("sample-sets")] == [1, 0]
    assert ours.bin() == []


def test_scenes_results_and_projects_wait_in_the_bin(user, stocked, colleague):
    client, made = user.python_client(), stocked.classify()
    before = stocked.items("results"), stocked.items("scenes")
    assert len(before[0]) > 1  # the map has a table
    stocked.delete(f"results/{made['id']}")
    stocked.delete(f"scenes/{stocked.scene['id']}")
    stocked.delete("")
    assert colleague.python_client().binned_projects() == {}
    assert client.binned_projects() == {stocked.id: "Test"}
    ours = client.restore_project(stocked.id)
    assert [item.kind for item in ours.bin()] == ["scene", "result"]
    for item in ours.bin():
        ours.restore(item)
    assert (stocked.items("results"), stocked.items("scenes")) == before
    stocked.post(f"bin/result/{made['id']}/restore", expect=404)
