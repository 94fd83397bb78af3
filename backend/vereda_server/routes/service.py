from functools import cache
from typing import Literal

from fastapi import APIRouter
from sqlalchemy import select

from vereda.engine.operation import OperationInfo
from vereda.engine.registry import operations
from vereda_server.access import Database, SignedIn
from vereda_server.fields import Outgoing
from vereda_server.paging import Page

router = APIRouter(tags=["Service"])


class Health(Outgoing):
    status: Literal["ok"] = "ok"


@router.get("/health")
def get_health(session: Database) -> Health:
    """Open to all. Answers 503 while the database does not."""
    session.execute(select(1))
    return Health()


@router.get("/operations")
def list_operations(_: SignedIn) -> Page[OperationInfo]:
    """Every method, with its inputs and the JSON Schema of its parameters."""
    return Page(items=_described(), total=len(_described()), next=None)


@cache
def _described() -> list[OperationInfo]:
    return [operation.describe() for operation in operations().values()]
