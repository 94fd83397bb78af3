from collections.abc import Sequence

from vereda.engine import Context, Raster
from vereda.formats.importing import read_scenes
from vereda.formats.recognition import files_under
from vereda.formats.stac.download import download
from vereda_server.jobs.scene_requests import (
    ImportScene,
    ImportServerFiles,
    ImportStacItem,
    SceneImport,
)
from vereda_server.scene_sources import in_import_folder, listed_catalogue
from vereda_server.scenes import store_scene
from vereda_worker.run import Run


def import_scene(run: Run, request: ImportScene) -> None:
    with run.uploads(request.upload_ids) as paths, run.scratch() as scratch:
        scenes = read_scenes(paths, scratch, request)
        _store(run, request, scenes, run.context, request.upload_ids)


def import_server_files(run: Run, request: ImportServerFiles) -> None:
    settings = run.site.settings
    chosen = [in_import_folder(settings, path) for path in request.paths]
    files = [file for path in chosen for file in (files_under(path) if path.is_dir() else [path])]
    with run.scratch() as scratch:
        inside = [in_import_folder(settings, file) for file in files]
        _store(run, request, read_scenes(inside, scratch, request), run.context)


def import_stac_item(run: Run, request: ImportStacItem) -> None:
    catalogue = listed_catalogue(run.site.settings, request.catalogue)
    item = catalogue.item(request.collection, request.item)
    with run.scratch() as scratch:
        fetching = run.context.stage(0, 0.7, "Downloading")
        image = download(catalogue, item, request.bounds, scratch, request, fetching)
        _store(run, request, [(item.id, image)], run.context.stage(0.7, 1))


def _store(
    run: Run,
    request: SceneImport,
    scenes: Sequence[tuple[str, Raster]],
    context: Context,
    spent_uploads: Sequence[int] = (),
) -> None:
    rows = []
    for done, (name, image) in enumerate(scenes):
        if request.name:
            name = f"{request.name}: {name}" if done else request.name
        converting = context.stage(done / len(scenes), (done + 1) / len(scenes), "Converting")
        rows.append(store_scene(run.files, image, name, converting))
    with run.finishing(spent_uploads) as session:
        for row in rows:
            row.project_id = run.job.project_id
            session.add(row)
            session.flush()
        run.outcome = {"scene_ids": [row.id for row in rows]}
