from contextlib import suppress
from pathlib import PureWindowsPath
from typing import Annotated

import anyio
from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import Field, field_validator
from starlette.requests import ClientDisconnect

from vereda.errors import LimitExceeded
from vereda_server import models, quotas
from vereda_server.access import Access, Editing
from vereda_server.errors import Conflict
from vereda_server.fields import Id, Incoming, Name, Outgoing
from vereda_server.projects import begin_change
from vereda_server.uploads import received

router = APIRouter(prefix="/projects/{project_id}/uploads", tags=["Uploads"])
_BINARY = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class Upload(Outgoing):
    id: int
    filename: str
    size: int
    received: int


class UploadCreate(Incoming):
    filename: Name
    size: int = Field(ge=0, description="In bytes.")

    @field_validator("filename")
    @classmethod
    def _without_folders(cls, given: str) -> str:
        name = PureWindowsPath(given).name  # splits at both kinds of slash
        if not name.strip(". ") or len(name.encode()) > 240:
            raise ValueError("that is not a usable file name")
        return name


@router.post("", status_code=201)
def create_upload(body: UploadCreate, access: Editing) -> Upload:
    """Announce a file. Send its bytes with PUT, then name it in an import."""
    if body.size > (limit := access.site.settings.max_upload_gb) * 1e9:
        raise LimitExceeded(f"{body.filename} is past the limit of {limit:g} GB. Clip or split it.")
    begin_change(access.session, access.project.id)  # two uploads must not share the same room
    quotas.check_upload(access, body.filename, body.size)
    row = models.Upload(project_id=access.project.id, **dict(body))
    access.session.add(row)
    access.session.flush()
    path = access.files.upload(row.id)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"")
    access.session.commit()
    return _show(access, row)


@router.get("/{upload_id}")
def get_upload(upload_id: Id, access: Editing) -> Upload:
    """`received` is where to resume."""
    row = access.get(models.Upload, upload_id)
    access.session.commit()  # frees the connection for the time that the bytes take
    return _show(access, row)


@router.put("/{upload_id}", openapi_extra={"requestBody": {"content": _BINARY}})
async def append_to_upload(
    upload_id: Id, request: Request, access: Editing, offset: Annotated[int, Query(ge=0)] = 0
) -> Upload:
    """Send any number of bytes from `offset` on. A wrong offset answers 409 with `received`."""
    upload = await run_in_threadpool(get_upload, upload_id, access)
    if offset != upload.received:
        raise Conflict(f"Resume from byte {upload.received}.", received=upload.received)
    # Writing by position needs no lock: a retry that overtakes a request writes the same bytes.
    async with await anyio.open_file(access.files.upload(upload_id), "r+b") as file:
        await file.seek(offset)
        with suppress(ClientDisconnect):
            async for chunk in request.stream():
                if upload.received + len(chunk) > upload.size:
                    raise LimitExceeded(f"That is more than the {upload.size:,} bytes announced.")
                upload.received += await file.write(chunk)
    return upload


def _show(access: Access, row: models.Upload) -> Upload:
    size = received(access.files, row)
    return Upload(id=row.id, filename=row.filename, size=row.size, received=size)
