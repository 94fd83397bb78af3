import datetime
from itertools import islice

from fastapi import APIRouter
from pydantic import Field

from vereda.errors import LimitExceeded, UnsuitableInput
from vereda.formats.archives import MAX_FILES, is_clutter
from vereda.formats.sensors import PRESETS
from vereda_server.access import Access, Editing
from vereda_server.errors import Forbidden
from vereda_server.fields import Incoming, Name, Outgoing, Prose
from vereda_server.jobs.scene_requests import Bounds, ImportServerFiles, ImportStacItem
from vereda_server.jobs.schemas import Job, start
from vereda_server.scene_sources import catalogues, in_import_folder, listed_catalogue

router = APIRouter(prefix="/projects/{project_id}/scene-sources", tags=["Scenes"])


class SceneSources(Outgoing):
    catalogues: list[str]
    server_folder: bool = Field(description="Whether this user can import from the server.")
    sensors: dict[str, str] = Field(description="Each preset's title, by its name.")


class StacSearch(Incoming):
    catalogue: Prose
    collection: Name
    bounds: Bounds
    start: datetime.date | None = None
    end: datetime.date | None = None
    max_cloud_percent: float = Field(default=100, ge=0, le=100)


class StacItem(Outgoing):
    id: str
    date: datetime.date | None
    cloud_percent: float | None
    bbox: list[float] | None


class StacItems(Outgoing):
    items: list[StacItem]


class ServerFile(Outgoing):
    name: str
    size: int | None = Field(description="In bytes. A folder has none.")


class ServerFolder(Outgoing):
    items: list[ServerFile]


@router.get("")
def get_scene_sources(access: Editing) -> SceneSources:
    settings = access.site.settings
    return SceneSources(
        catalogues=catalogues(settings),
        server_folder=access.user.is_admin and settings.import_dir is not None,
        sensors={name: preset.title for name, preset in PRESETS.items()},
    )


@router.get("/stac/collections")
def list_stac_collections(catalogue: Prose, access: Editing) -> dict[str, str]:
    """Each collection's title, by its id."""
    return listed_catalogue(access.site.settings, catalogue).collections()


@router.post("/stac/search")
def search_stac(body: StacSearch, access: Editing) -> StacItems:
    """Up to 100 items, newest first."""
    catalogue = listed_catalogue(access.site.settings, body.catalogue)
    found = catalogue.search(
        body.collection, body.bounds, body.start, body.end, body.max_cloud_percent
    )
    return StacItems(items=[StacItem.model_validate(item) for item in found])


@router.post("/stac/import", status_code=202)
def import_stac_item(body: ImportStacItem, access: Editing) -> Job:
    """Fetch a window of an item as a scene. The job's outcome has `scene_ids`."""
    listed_catalogue(access.site.settings, body.catalogue)
    return start(access, body, f"Import {body.name or body.item}")


@router.get("/folder")
def list_server_files(access: Editing, path: Prose = "") -> ServerFolder:
    """For administrators: what a folder within the import folder holds, folders first."""
    _require_administrator(access)
    folder = in_import_folder(access.site.settings, path)
    if not folder.is_dir():
        raise UnsuitableInput(f"{folder.name} is a file, not a folder.")
    entries = list(islice(folder.iterdir(), MAX_FILES + 1))
    if len(entries) > MAX_FILES:
        raise LimitExceeded(f"That folder has over {MAX_FILES:,} entries. Divide it.")
    files = [
        ServerFile(name=entry.name, size=entry.stat().st_size if entry.is_file() else None)
        for entry in entries
        if not is_clutter(entry)
    ]
    return ServerFolder(items=sorted(files, key=lambda file: (file.size is not None, file.name)))


@router.post("/folder/import", status_code=202)
def import_server_files(body: ImportServerFiles, access: Editing) -> Job:
    """For administrators: make scenes of files on the server, which are left as they are."""
    _require_administrator(access)
    paths = [in_import_folder(access.site.settings, path) for path in body.paths]
    return start(access, body, f"Import {body.name or paths[0].name}")


def _require_administrator(access: Access) -> None:
    if not access.user.is_admin:
        raise Forbidden("Only an administrator can import files from the server. Upload them.")
