"""Every error leaves as an RFC 9457 problem document. One table picks its status."""

import errno
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.encoders import jsonable_encoder
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel, ValidationError
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException

from vereda.errors import LimitExceeded, NotComputed, VeredaError, explain
from vereda_server.errors import Conflict, Forbidden, NotFound, NotSignedIn

DISK_FULL = "The server's disk is full. Ask its administrator to make room, then try again."
_STATUSES = {
    NotSignedIn: 401,
    Forbidden: 403,
    NotFound: 404,
    Conflict: 409,
    NotComputed: 410,
    LimitExceeded: 413,
    VeredaError: 422,
}


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


class AlreadyAccepted(Exception):
    """Cuts a repeated request short, with the answer that it gets."""

    def __init__(self, answer: BaseModel) -> None:
        self.answer = answer


def handle_errors(app: FastAPI) -> None:
    expected = VeredaError, HTTPException, RequestValidationError, ValidationError, OperationalError
    for kind in (*expected, AlreadyAccepted, Exception):
        app.add_exception_handler(kind, _respond)
    app.add_exception_handler(OSError, _respond_if_disk_full)


async def _respond_if_disk_full(request: Request, error: Exception) -> Response:
    if not is_disk_full(error):
        raise error  # to be logged, as whatever else is unexpected
    return await _respond(request, error)


async def _respond(request: Request, error: Exception) -> Response:
    match error:
        case AlreadyAccepted():
            return Response(error.answer.model_dump_json(), 202, media_type="application/json")
        case VeredaError():
            status = next(code for kind, code in _STATUSES.items() if isinstance(error, kind))
            return problem(status, str(error), error.facts if isinstance(error, Conflict) else {})
        case HTTPException():
            return problem(error.status_code, error.detail, headers=dict(error.headers or {}))
        case RequestValidationError() | ValidationError():
            return problem(422, explain(error.errors()))
        case _ if is_disk_full(error):
            return problem(507, DISK_FULL)
        case OperationalError():
            return problem(503, "The database is not answering. Try again in a moment.")
    return problem(500, "The server failed unexpectedly. Its log has the details.")


def is_disk_full(error: Exception) -> bool:
    if isinstance(error, OperationalError):
        on_sqlite = getattr(error.orig, "sqlite_errorname", None) == "SQLITE_FULL"
        return on_sqlite or getattr(error.orig, "sqlstate", None) == "53100"
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def problem(
    status: int,
    detail: str,
    facts: dict[str, Any] | None = None,
    headers: dict[str, str] | None = None,
) -> JSONResponse:
    document = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)
    if status == 401:
        headers = {"WWW-Authenticate": "Bearer"}
    content = document.model_dump() | jsonable_encoder(facts or {})
    return JSONResponse(content, status, headers, media_type="application/problem+json")
