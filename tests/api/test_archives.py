"""A project moves between servers whole, and an archive can do nothing but fill its own project."""

import io
import re

import numpy as np
import pytest
import rasterio
from pydantic import TypeAdapter
from sqlalchemy import func, select

from scripts.stored_project import describe, make
from tests.support.api import Caller
from tests.support.archives import Unpacked, new_app
from vereda.client import JobFailed, ServerError
from vereda.engine import Samples
from vereda_server import plans
from vereda_server.archives import contents
from vereda_server.archives.renumbering import GONE
from vereda_server.models import Base, Job, Result, User
from vereda_server.models.publications import Publication
from vereda_server.results import AnyTable

MANIFEST, RESULTS, SCENES = "vereda.json", "tables/result.jsonl", "tables/scene.jsonl"
SAMPLES, CLASSES = "tables/sample.jsonl", "tables/legend_class.jsonl"
ELSEWHERE = "../../1/scenes/" + "0" * 40


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A server on SQLite, with the stored project and its archive."""
    folder = tmp_path_factory.mktemp("home")
    user = Caller.new_user(app := new_app(folder / "site"))
    user.site, user.client = app.state.site, user.python_client()
    user.project = project = make(user.client)
    step = {"id": "s", "op": "sample_statistics", "inputs": {"image": "a", "samples": "b"}}
    inputs = {"a": project.scenes()[0], "b": project.sample_sets()[0]}
    project.run({"steps": [step], "outputs": ["s"]}, inputs, "Statistics")
    project.preview(inputs["a"], "mlc")
    with user.site.session.begin() as session:
        session.add(Publication(project_id=project.id, result_id=1, page="Published page"))
    user.archive = project.export(folder / "project.zip")
    yield user
    user.site.engine.dispose()


def imported(client, path):
    project = client.create_project("Empty")
    project.import_archive(path)
    return project


def held(client, project):
    """Its description, with the ids in the table of statistics checked and taken out."""
    found = describe(client, project.id)
    statistics = found["results"][-1]["table"]
    own = [one["id"] for one in project.sample_sets()[0].features()]
    assert statistics["samples"].pop("ids") == own
    statistics["problems"] = {k: [*map(own.index, v)] for k, v in statistics["problems"].items()}
    return found


def test_every_table_of_a_project_is_carried_or_left_out_on_purpose():
    belonging = {"project"}
    for table in Base.metadata.sorted_tables:
        if any(link.column.table.name in belonging for link in table.foreign_keys):
            belonging.add(table.name)
    assert belonging == {"project", *contents.CARRIED, *contents.LEFT_OUT}


def id_names(kind):
    schema = TypeAdapter(kind).json_schema()
    names = (
        name for part in schema.get("$defs", {}).values() for name in part.get("properties", ())
    )
    return {name for name in names if re.search(r"(^|_)ids?$", name)} - {"id"}


def test_every_id_within_json_is_renumbered():
    in_figures = id_names(AnyTable)
    paths = [path for some in contents.SAMPLE_IDS_IN_FIGURES.values() for path in some]
    assert in_figures <= {step for path in paths for step in path.split("/")}
    for table in contents.tables():
        listed = {path.split("/")[-1] for path in contents.IDS_IN_JSON.get(table.name, ())}
        assert id_names(contents.row_model(table)) - in_figures <= listed, table.name


def test_every_mapping_by_id_within_a_plan_is_renumbered():
    parts = [one for one in vars(plans).values() if hasattr(one, "model_fields")]
    fields = (pair for part in parts for pair in part.model_fields.items())
    by_id = {name for name, field in fields if str(field.annotation).startswith("dict[int,")}
    paths = [path.split("/") for path in contents.IDS_IN_JSON["result"]]
    assert by_id == {path[-2] for path in paths if path[-1] == "#"}


def test_the_stored_project_has_a_record_of_every_kind(home):
    assert all(Unpacked(home.archive).records(MANIFEST)[0]["rows"].values())


def test_a_project_goes_to_postgis_and_comes_back_whole(home, new_postgis_database, tmp_path):
    app = new_app(tmp_path / "site", new_postgis_database())
    away = Caller.new_user(app).python_client()
    imported(away, home.archive)  # so that no id stays the same
    there = imported(away, home.archive)
    back = imported(home.client, there.export(tmp_path / "back.zip"))
    original = held(home.client, home.project)
    assert {one["stale"] for one in original["results"]} == {True, False}
    assert held(away, there) == original
    assert held(home.client, back) == original

    for client, project in ((away, there), (home.client, back)):  # and work goes on
        class_map = next(one for one in project.results() if one.name == "Map")
        assert project.classify(project.scenes()[0], "mlc").areas() == class_map.areas()
        assert project.procedures()[0].finish().kind == "map"
        project.restore(project.bin()[0])
        assert client.project(project.id).result(class_map.id).stale
    app.state.site.engine.dispose()


def test_authors_keep_their_names_and_get_no_account(home):
    admin = Caller.new_user(home.http.app, admin=True)
    project = imported(admin.python_client(), home.archive)
    assert {one["properties"]["author"] for one in project.sample_sets()[0].features()} == {
        home.name
    }
    assert [member.name for member in project.members()] == [admin.name]
    with home.site.session() as session:
        author = session.scalars(select(User).order_by(User.id.desc())).first()
        snapshot = session.scalars(select(Result.plan).filter_by(project_id=project.id)).all()[-1]
    assert (author.name, author.disabled, author.password_hash) == (home.name, True, None)
    assert author.id not in [one["id"] for one in admin.items("admin/users")]
    admin.patch(f"admin/users/{author.id}", {"disabled": False}, 404)
    admin.within(project.id).post("members", {"name": author.name_key, "role": "viewer"}, 404)
    stored = home.site.files(project.id).store().path(snapshot["sources"]["b"]["key"], "samples")
    assert Samples.load(stored).ids.tolist() == [
        one["id"] for one in project.sample_sets()[0].features()
    ]


def test_no_secret_link_or_preview_travels(home):
    files = Unpacked(home.archive)
    assert not re.search(b"Published page|hash|vrd_", b"".join(files.values()))
    assert not any(one["live"] for one in files.records(RESULTS))


def test_a_project_that_holds_anything_is_left_alone(home):
    with pytest.raises(ServerError, match="needs an empty project"):
        home.project.import_archive(home.archive)


def test_only_the_newest_export_is_kept(home, tmp_path):
    project = home.new_project()
    first, second = (project.job("archives")["outcome"]["download"] for _ in range(2))
    project.get(first, 404)
    (tmp_path / "renamed").write_bytes(project.request("GET", second).content)
    assert imported(home.client, tmp_path / "renamed").name == "Test"


def test_another_projects_ids_within_json_lead_nowhere(home, tmp_path):
    files = Unpacked(home.archive)
    other = imported(home.client, home.archive).scenes()[0].id
    files.change("tables/procedure.jsonl", (0, "inputs", "scene", "scene_id"), other)
    files = {f"packed again/{name}": content for name, content in files.items()}
    project = imported(home.client, Unpacked.save(files, tmp_path / "forged.zip"))
    assert project.procedures()[0].inputs["scene"]["scene_id"] == GONE


def changing(name, path, value):
    return lambda files: files.change(name, path, value)


def first(files, pattern):
    return next(name for name in files if re.fullmatch(pattern, name))


def replacing(pattern, content):
    return lambda files: files.update({first(files, pattern): content()})


def pointing_elsewhere():
    with rasterio.MemoryFile() as memory:
        with memory.open(driver="GTiff", width=2, height=2, count=6, dtype="uint8") as image:
            image.update_tags(ns="OVERVIEWS", OVERVIEW_FILE=f"{ELSEWHERE}.tif")
        return memory.read()


def pickled():
    np.savez(file := io.BytesIO(), header=np.array([{}], object))
    return file.getvalue()


def scene_source(files):
    sources = files.records(RESULTS)[0]["plan"]["sources"]
    return 0, "plan", "sources", next(name for name in sources if "digest" in sources[name])


FORGERIES = {
    "format 2.*reads up to format 1": changing(MANIFEST, (0, "version"), 2),
    "limit of 2,000,000 records": changing(MANIFEST, (0, "rows", "sample"), 2_000_001),
    "does not know, member": changing(MANIFEST, (0, "rows", "member"), 1),
    "not a project's archive": lambda files: files.pop(MANIFEST),
    "points outside": lambda files: files.update({"../signing.key": b""}),
    "scene.jsonl: digest": changing(SCENES, (0, "digest"), ELSEWHERE),
    "result.jsonl: key": changing(RESULTS, (0, "key"), ELSEWHERE),
    "is not a key": lambda f: f.change(RESULTS, (*scene_source(f), "digest"), ELSEWHERE),
    "project_id": changing(SAMPLES, (0, "project_id"), 1),
    "job.jsonl: state": changing("tables/job.jsonl", (0, "state"), "queued"),
    "lacks the sample_set 77": changing(SAMPLES, (0, "set_id"), 77),
    "lacks the account 77": changing(SAMPLES, (0, "author_id"), 77),
    "must ascend": changing(SAMPLES, (1, "id"), 1),
    "should have": lambda files: files.put(SAMPLES, files.records(SAMPLES)[:-1]),
    "newer than its project": changing(SAMPLES, (0, "changed_in"), 10**6),
    "colour": changing(CLASSES, (0, "colour"), "red;background:url(x)"),
    "the legend": changing(CLASSES, (0, "parent_id"), 1),
    "a record twice": changing("tables/reference_label.jsonl", (1, "number"), 1),
    "no class with the code|not in the legend": changing(
        "tables/reference_label.jsonl", (0, "code"), 999
    ),
    "not what its recipe makes": changing(RESULTS, (0, "kind"), "table"),
    "is missing": lambda files: files.pop(first(files, "scenes/.*")),
    "cannot be read as an image": replacing("scenes/.*", lambda: b"<VRTDataset/>"),
    "refers to another file": replacing("scenes/.*", pointing_elsewhere),
    "neither a model nor samples": replacing(r".*\.npz", pickled),
}


@pytest.mark.filterwarnings("ignore:Dataset has no geotransform")
@pytest.mark.parametrize("reason", FORGERIES)
def test_a_forged_archive_is_refused_and_leaves_nothing(home, tmp_path, reason):
    FORGERIES[reason](files := Unpacked(home.archive))
    project = home.client.create_project("Empty")
    with pytest.raises(JobFailed, match=reason):
        project.import_archive(files.save(tmp_path / "forged.zip"))
    assert (home.client.project(project.id).name, project.classes()) == ("Empty", [])
    left = [path for path in home.site.files(project.id).folder.rglob("*") if path.is_file()]
    assert [path.parent.name for path in left] == ["uploads"]
    with home.site.session() as session:
        assert session.scalar(select(func.count(Job.id)).filter_by(project_id=project.id)) == 1


def test_an_archive_counts_against_the_quota_as_it_is_unpacked(home, tmp_path):
    """An image that is all zeros takes far less room in the archive than as a scene."""
    with rasterio.MemoryFile() as memory:
        place = {"crs": "EPSG:32722", "transform": rasterio.Affine(30, 0, 4e5, 0, -30, 9e6)}
        sparse = {"width": 2048, "height": 2048, "tiled": True, "sparse_ok": True}
        memory.open(driver="GTiff", count=1, dtype="uint8", **place, **sparse).close()
        files = Unpacked(home.client.create_project("A").export(tmp_path / "a"))
        files[f"scenes/{'0' * 40}.tif"] = memory.read()
    path, project = files.save(tmp_path / "sparse.zip"), home.client.create_project("Small")
    admin = Caller.new_user(home.http.app, admin=True)
    admin.patch(f"admin/storage/{project.id}", {"quota_gb": (path.stat().st_size + 100) / 1e9})
    with pytest.raises(JobFailed, match=r"Unpacking sparse\.zip takes"):
        project.import_archive(path)
