"""Results as files."""

import re
import tempfile
import zipfile
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from fastapi.responses import FileResponse, Response
from starlette.background import BackgroundTask

from vereda.engine import Legend
from vereda.engine.operation import RASTER_KINDS
from vereda.errors import UnsuitableInput
from vereda.formats.sidecars import sidecars
from vereda_server.models import Result
from vereda_server.results import TABLE
from vereda_server.site import ProjectFiles

Format = Literal["tif", "zip", "csv", "json", "npz"]


def download(files: ProjectFiles, result: Result, wanted: Format | None) -> Response:
    offered: tuple[Format, ...] = ("tif", "zip") if result.kind in RASTER_KINDS else ("npz",)
    offered = ("csv", "json") if result.table is not None else offered
    chosen, stem = wanted or offered[0], file_stem(result.name)
    if chosen not in offered:
        raise UnsuitableInput(f"{result.name} downloads as {' or '.join(offered)}, not {chosen}.")
    if result.table is not None:
        table = TABLE.validate_python(result.table)
        if chosen == "csv":
            return attachment(table.to_csv(), f"{stem}.csv", "text/csv")
        return attachment(
            table.model_dump_json(indent=1).encode(), f"{stem}.json", "application/json"
        )
    stored = files.store().path(result.key, "model" if chosen == "npz" else "image")
    if not stored.exists():
        raise UnsuitableInput("A preview is computed as it is viewed. Run it to get a file.")
    if chosen != "zip":
        return FileResponse(stored, filename=f"{stem}.{chosen}")
    files.scratch.mkdir(exist_ok=True)
    with (
        tempfile.NamedTemporaryFile(dir=files.scratch, delete=False) as file,
        zipfile.ZipFile(file, "w") as archive,
    ):
        archive.write(stored, f"{stem}.tif")
        if result.legend:
            legend = Legend.model_validate({"classes": result.legend})
            for name, content in sidecars(f"{stem}.tif", legend).items():
                archive.writestr(name, content)
    packed = Path(file.name)
    return FileResponse(packed, filename=f"{stem}.zip", background=BackgroundTask(packed.unlink))


def attachment(content: bytes, filename: str, media_type: str) -> Response:
    disposition = f"attachment; filename*=utf-8''{quote(filename, safe='')}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})


def file_stem(name: str) -> str:
    """A user's name for something, made safe as a file name on any system."""
    return re.sub(r"\W+", "-", name).strip("-")[:60] or "result"
