from functools import partial

from fastapi import APIRouter, Response
from sqlalchemy import update

from vereda.engine.operation import Kind
from vereda.engine.values import Cell
from vereda.errors import UnsuitableInput
from vereda_server import models
from vereda_server.access import Editing, Reading
from vereda_server.database.types import now
from vereda_server.downloads import Format, download
from vereda_server.fields import Id, Incoming, Name
from vereda_server.lineage import Lineage, lineage_of
from vereda_server.paging import Page, Paging
from vereda_server.results import TABLE, Result, show_results

router = APIRouter(prefix="/projects/{project_id}/results", tags=["Results"])


class ResultChange(Incoming):
    name: Name


@router.get("")
def list_results(
    access: Reading, paging: Paging, kind: Kind | None = None, parent_id: Id | None = None
) -> Page[Result]:
    """Previews are not listed."""
    filters = {"kind": kind, "parent_id": parent_id, "live": False}
    query = access.all(models.Result).filter_by(
        **{k: v for k, v in filters.items() if v is not None}
    )
    return paging.page(access.session, query, partial(show_results, access))


@router.get("/{result_id}")
def get_result(result_id: Id, access: Reading) -> Result:
    return show_results(access, [access.get(models.Result, result_id)])[0]


@router.get("/{result_id}/rows")
def get_rows(result_id: Id, access: Reading) -> list[list[Cell]]:
    """Any table as a spreadsheet shows it, with its headings first."""
    result = access.get(models.Result, result_id)
    if result.table is None:
        raise UnsuitableInput(f"{result.name} is not a table.")
    return TABLE.validate_python(result.table).rows()


@router.get("/{result_id}/lineage")
def get_lineage(result_id: Id, access: Reading) -> Lineage:
    """The steps that made it, with their parameters, and the scenes and samples at their root."""
    return lineage_of(access, access.get(models.Result, result_id))


@router.patch("/{result_id}")
def rename_result(result_id: Id, body: ResultChange, access: Editing) -> Result:
    access.get(models.Result, result_id).name = body.name
    access.session.commit()
    return get_result(result_id, access)


@router.delete("/{result_id}", status_code=204)
def delete_result(result_id: Id, access: Editing) -> None:
    """Its tables go with it."""
    access.get(models.Result, result_id).deleted_at = now()
    tables = update(models.Result).filter_by(parent_id=result_id, deleted_at=None)
    access.session.execute(tables.values(deleted_at=now()))
    access.session.commit()


@router.get("/{result_id}/download", response_class=Response)
def download_result(result_id: Id, access: Reading, format: Format | None = None) -> Response:
    """A raster as a Cloud Optimized GeoTIFF, alone or zipped with its sidecars; a table as CSV."""
    return download(access.files, access.get(models.Result, result_id), format)
