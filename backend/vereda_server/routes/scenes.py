import datetime

from fastapi import APIRouter
from pydantic import Field

from vereda.engine import Acquisition, Band
from vereda.errors import UnsuitableInput
from vereda.formats.raster_file import RasterFile
from vereda.formats.sensors import with_preset
from vereda_server import models
from vereda_server.access import Editing, Seeing
from vereda_server.database.types import now
from vereda_server.fields import Id, Incoming, Name, Outgoing
from vereda_server.jobs.scene_requests import ImportScene
from vereda_server.jobs.schemas import Job, start
from vereda_server.layers.catalogue import scene_layer
from vereda_server.paging import Page, Paging, each
from vereda_server.scenes import SceneDescription
from vereda_server.uploads import whole_uploads

router = APIRouter(prefix="/projects/{project_id}/scenes", tags=["Scenes"])


class Scene(Outgoing):
    id: int
    name: str
    date: datetime.date | None
    crs: str
    width: int
    height: int
    pixel_size_m: float
    bounds: list[float]
    bands: list[Band]
    acquisition: Acquisition
    mask_clouds: bool | None = Field(description="Null if the scene has no quality band to go by.")
    border: float | None = Field(description="Pixels with this value in every band are masked.")
    proposed_border: float | None = Field(description="A detected border, until `border` is set.")
    notes: list[str]
    layer: str


class SceneChange(Incoming):
    name: Name | None = None
    date: datetime.date | None = None
    bands: list[Band] | None = None
    acquisition: Acquisition | None = None
    sensor: Name | None = Field(default=None, description="A preset that gives the bands roles.")
    mask_clouds: bool | None = None
    border: float | None = Field(default=None, description="Null says that there is no border.")


@router.post("", status_code=202)
def import_scene(body: ImportScene, access: Editing) -> Job:
    """Convert uploads to scenes. The job's outcome has `scene_ids`."""
    uploads = whole_uploads(access, body.upload_ids)
    return start(access, body, f"Import {body.name or uploads[0].filename}")


@router.get("")
def list_scenes(access: Seeing, paging: Paging) -> Page[Scene]:
    return paging.page(access.session, access.all(models.Scene), each(_show))


@router.get("/{scene_id}")
def get_scene(scene_id: Id, access: Seeing) -> Scene:
    return _show(access.get(models.Scene, scene_id))


@router.patch("/{scene_id}")
def change_scene(scene_id: Id, body: SceneChange, access: Editing) -> Scene:
    """Correct what the pixels mean. Earlier results stay as they were made, and turn stale."""
    row = access.get(models.Scene, scene_id)
    old = SceneDescription.model_validate(row.description)
    if body.bands is not None and len(body.bands) != len(old.bands):
        raise UnsuitableInput(f"The scene has {len(old.bands)} bands. Describe each, in order.")
    acquisition = body.acquisition or old.acquisition
    if "date" in body.model_fields_set:
        acquisition = acquisition.model_copy(update={"date": body.date})
    bands = tuple(body.bands or old.bands)
    if body.sensor is not None:
        stored = RasterFile(access.files.scene(row.digest), trusted=True)
        info = with_preset(stored.described(bands=bands, acquisition=acquisition).info, body.sensor)
        bands, acquisition = info.bands, info.acquisition
    if "border" in body.model_fields_set:
        row.proposed_border = None
    new = SceneDescription(bands=tuple(_masking(b, body) for b in bands), acquisition=acquisition)
    row.name, row.description = body.name or row.name, new.model_dump(mode="json")
    access.session.commit()
    return _show(row)


@router.delete("/{scene_id}", status_code=204)
def delete_scene(scene_id: Id, access: Editing) -> None:
    access.get(models.Scene, scene_id).deleted_at = now()
    access.session.commit()


def _masking(band: Band, change: SceneChange) -> Band:
    if band.scale == 0:
        raise UnsuitableInput(f"A scale of 0 would erase {band.name}. Use 1 for no scaling.")
    if band.role == "quality" and change.mask_clouds is not None:
        return band.model_copy(update={"masks": change.mask_clouds})
    if band.role != "quality" and "border" in change.model_fields_set:
        return band.model_copy(update={"border": change.border})
    return band


def _show(row: models.Scene) -> Scene:
    description = SceneDescription.model_validate(row.description)
    masks = [band.masks for band in description.bands if band.role == "quality" and band.flags]
    derived = {
        "date": description.acquisition.date,
        "bounds": row.footprint.bounds,
        "mask_clouds": any(masks) if masks else None,
        "border": next((b.border for b in description.bands if b.border is not None), None),
    }
    return Scene.model_validate(
        vars(row) | dict(description) | derived | {"layer": scene_layer(row)}
    )
