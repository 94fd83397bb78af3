"""After a worker's warm-up, the main job loads nothing, and common operations compile nothing."""

import gc
from concurrent.futures import ProcessPoolExecutor

from numba.core.dispatcher import Dispatcher

from tests.support.api import Caller
from tests.support.tiles import middle_tile
from vereda.formats.ogr import restrict_drivers
from vereda_server.app import create_app
from vereda_server.database.migrate import migrate
from vereda_server.settings import Settings
from vereda_server.site import Site
from vereda_worker.execute import execute
from vereda_worker.warm_up import warm_up


def kernels():
    return [one for one in gc.get_objects() if issubclass(type(one), Dispatcher)]


def loaded():
    return {f"{kernel.__name__}{types}" for kernel in kernels() for types in kernel.signatures}


def compiled_late(files, folder):
    restrict_drivers()
    warm_up("long")
    early, site = loaded(), Site(Settings(data_dir=folder))
    migrate(site.engine)
    site.broker.send = lambda job_id, queue: execute(site, job_id, "test")
    project = Caller.new_user(create_app(site)).new_project()
    project.scene = project.add_scene(files.image)
    project.add_samples(files.training)
    for method, params in {"mlc": {}, "forest": {}, "auto": {"search": False}}.items():
        layer = project.classify(method=method, params=params)["layer"]
        tilejson = project.get(f"layers/{layer}/tilejson")
        project.http.get(tilejson["tiles"][0].format(**middle_tile(tilejson))).raise_for_status()
    late = loaded() - early
    client = project.python_client().project(project.id)
    scene = client.scenes()[0]
    for method in ("svm", "knn", "tree", "mlp", "echo", "artmap", "forest"):
        made = client.classify(scene, method)
    for op in ("majority", "minimum_mapping_unit", "confidence"):
        made.derive(op)
    made.assess()
    client.classify(scene, features=[{"op": "glcm"}, {"op": "window_statistics"}, {"op": "pca"}])
    client.classify_objects(scene, client.segment(scene), "table")
    missed = {f"{one.__name__}{types}" for one in kernels() for types in one.stats.cache_misses}
    return late | missed


def test_the_first_job_finds_its_kernels_ready(landscape_files, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "kernels"))  # as after installing
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh_process:
        assert fresh_process.submit(compiled_late, landscape_files, tmp_path).result() == set()
