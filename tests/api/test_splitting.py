"""A job that is split among workers gives what one worker gives."""

from contextlib import contextmanager

import numpy as np
import pytest
import rasterio
from sqlalchemy import delete, select, update

from tests.support.wide_scene import write_wide_scene
from vereda.assess.areas import MeasureAreas, class_areas
from vereda.classify.mlc import Gaussians
from vereda.formats.raster_file import open_own
from vereda_server.database.types import now
from vereda_server.jobs.sweeper import sweep
from vereda_server.models.jobs import Part, Task, Worker
from vereda_worker.execute import execute
from vereda_worker.run import Run


@pytest.fixture(scope="module")
def wide_image(tmp_path_factory):
    return write_wide_scene(tmp_path_factory.mktemp("wide") / "wide.tif")


@pytest.fixture
def new_project(user, wide_image, landscape_files):
    def make():
        project = user.new_project()
        project.scene = project.add_scene(wide_image)
        project.add_samples(landscape_files.training)
        return project

    return make


@contextmanager
def workers(site, count):
    """They are only listed. The test runs the tasks itself."""
    seen = {"queues": ["long"], "concurrency": 2, "started_at": now(), "last_seen": now()}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(site.broker, "send", lambda job_id, queue: None)
        patch.setattr(site.settings, "split_seconds", 0)
        with site.session.begin() as session:
            session.add_all(Worker(name=f"worker {n}", **seen) for n in range(count))
        try:
            yield
        finally:
            with site.session.begin() as session:
                session.execute(delete(Worker))


def parts_of(site, job_id):
    with site.session() as session:
        return session.scalars(select(Part).filter_by(part_of=job_id).order_by(Part.id)).all()


def run_through(site, project, path, body):
    """The finished job, and the requests of its parts. They run last first, and each twice."""
    job_id, requests = project.post(path, body)["id"], []
    execute(site, job_id, "one")
    while parts := parts_of(site, job_id):
        requests += [part.request for part in parts]
        for part in [*reversed(parts), *parts]:
            execute(site, part.id, "other")
        execute(site, job_id, "one")
    job = project.get(f"jobs/{job_id}")
    assert job["state"] == "succeeded", job["error"]
    assert not site.files(project.id).parts(job_id).exists()
    return job, requests


def pixels(site, project, result):
    with rasterio.open(site.files(project.id).store().path(result["key"], "image")) as file:
        return file.read(masked=True)


def test_models_and_blocks_are_shared_out_and_give_the_same_pixels(site, new_project):
    given = {"image": "scene", "samples": "samples"}
    steps = [
        {"id": "a", "op": "mlc", "inputs": given},
        {"id": "b", "op": "mlc", "inputs": given, "params": {"max_class_pixels": 50}},
        {"id": "map", "op": "classify", "inputs": {"image": "scene", "model": "a"}},
        {"id": "scores", "op": "probabilities", "inputs": {"image": "scene", "model": "b"}},
    ]
    made, handed_out = {}, {}
    for count in (1, 2):
        project = new_project()
        set_id = project.items("sample-sets")[0]["id"]
        inputs = {"scene": {"scene_id": project.scene["id"]}, "samples": {"sample_set_id": set_id}}
        body = {"recipe": {"steps": steps, "outputs": ["map", "scores"]}, "inputs": inputs}
        with workers(site, count):
            job, handed_out[count] = run_through(site, project, "jobs", body)
        made[count] = [pixels(site, project, result) for result in job["results"]]
    assert handed_out[1] == []
    assert {part["step"] for part in handed_out[2]} == {"a", "b", "map", "scores"}
    for alone, shared in zip(made[1], made[2], strict=True):
        assert alone.mask.any()
        np.testing.assert_array_equal(shared.mask, alone.mask)
        np.testing.assert_array_equal(shared.data, alone.data)


def test_the_cells_of_a_comparison_are_shared_out(site, user, landscape_files):
    tables = []
    for count in (1, 2):
        project = user.new_project()
        scene = {"scene_id": project.add_scene(landscape_files.image)["id"]}
        project.add_samples(landscape_files.training)
        body = {
            "feature_sets": [scene | {"name": "All"}, scene | {"name": "Two", "bands": [1, 2]}],
            "methods": [{"op": "mlc"}, {"op": "mlc", "params": {"max_class_pixels": 4}}],
            "vote": True,
            "folds": 2,
        }
        with workers(site, count):
            job, parts = run_through(site, project, "comparisons", body)
        assert [cell for part in parts for cell in part["cells"]] == [[], [1, 2, 3]][count - 1]
        table = job["results"][0]["table"]
        tables.append([table["tests"], [one | {"seconds": 0} for one in table["entries"]]])
    assert tables[0][1][1]["refusal"]
    assert tables[0] == tables[1]


@pytest.fixture
def split(site, new_project):
    """A classification whose first part is done."""
    project = new_project()
    with workers(site, 2):
        body = {"scene_id": project.scene["id"], "method": "mlc"}
        project.job_id = project.post("classifications", body)["id"]
        execute(site, project.job_id, "one")
        project.before = project.get(f"jobs/{project.job_id}")
        first, *project.parts = parts_of(site, project.job_id)
        execute(site, first.id, "other")
        yield project


def test_parts_are_hidden_move_the_bar_and_are_cancelled_with_their_job(site, split):
    (job,) = split.items("jobs", active=True)
    assert job["state"] == "running"
    assert split.before["progress"] < job["progress"] < 1
    split.get(f"jobs/{split.parts[0].id}", expect=404)
    split.post(f"jobs/{job['id']}/cancel")
    assert Run.claim(site, split.parts[0].id, "late") is None
    assert (parts_of(site, job["id"]), split.items("results")) == ([], [])
    assert not site.files(split.id).parts(job["id"]).exists()


def test_a_part_is_retried_alone_and_fails_its_job_in_the_end(site, split):
    for _ in range(site.settings.max_attempts):
        assert split.get(f"jobs/{split.job_id}")["state"] == "running"
        assert Run.claim(site, split.parts[0].id, "doomed")
        with site.session.begin() as session:
            session.execute(update(Task).filter_by(project_id=split.id).values(due_at=now()))
        sweep(site)
    job = split.get(f"jobs/{split.job_id}")
    assert (job["state"], parts_of(site, job["id"])) == ("failed", [])
    assert "memory" in job["error"]


def test_the_file_and_the_areas_come_from_the_blocks_side_by_side(site, split, monkeypatch):
    for part in split.parts:
        execute(site, part.id, "other")
    monkeypatch.setattr(Gaussians, "labels", lambda *_: 1 / 0)
    execute(site, split.job_id, "one")
    closing = parts_of(site, split.job_id)
    assert [part.request["step"] for part in closing] == ["map", "areas"]
    for part in reversed(closing):
        execute(site, part.id, "other")
    monkeypatch.setattr(MeasureAreas, "run", lambda *_, **__: 1 / 0)
    execute(site, split.job_id, "one")
    class_map, areas = split.get(f"jobs/{split.job_id}")["results"]
    written = open_own(site.files(split.id).store().path(class_map["key"], "map"))
    assert areas["table"] == class_areas(written).model_dump(mode="json")
    assert list(written.notes) == class_map["notes"]
