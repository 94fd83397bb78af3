from functools import cache
from tempfile import TemporaryFile
from typing import Literal, get_args

from fastapi import APIRouter, HTTPException
from fastapi.responses import PlainTextResponse
from pydantic import Field

from vereda.engine.operation import OperationInfo
from vereda.engine.registry import operations
from vereda_server.access import Administrator, Database, SignedIn, TheSite
from vereda_server.fields import Outgoing
from vereda_server.jobs.broker import Queue
from vereda_server.jobs.workers import live_workers
from vereda_server.metrics import exposition
from vereda_server.paging import Page, whole_page

router = APIRouter(tags=["Service"])


class Health(Outgoing):
    status: Literal["ok"] = "ok"


class Readiness(Health):
    broker: bool = Field(description="Without it, jobs wait and all else works.")
    unserved_queues: list[Queue] = Field(description="Those that have no worker.")


@router.get("/health")
async def get_health() -> Health:
    """Open to all. Says only that this process answers."""
    return Health()


@router.get("/ready")
def get_readiness(site: TheSite, session: Database) -> Readiness:
    """Open to all. Answers 503 while the database or the data folder cannot be used."""
    served = {queue for worker in live_workers(session) for queue in worker.queues}
    session.commit()
    try:
        TemporaryFile(dir=site.settings.data_dir).close()
    except OSError as error:
        raise HTTPException(503, f"The data folder cannot be written: {error.strerror}.") from error
    unserved = [queue for queue in get_args(Queue) if queue not in served]
    return Readiness(broker=site.broker.answers(), unserved_queues=unserved)


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(_: Administrator, site: TheSite, session: Database) -> PlainTextResponse:
    """For Prometheus, with an administrator's token. Any API process gives the whole server's."""
    return PlainTextResponse(exposition(site, session), media_type="text/plain; version=0.0.4")


@router.get("/operations")
def list_operations(_: SignedIn) -> Page[OperationInfo]:
    """Every method, with its inputs and the JSON Schema of its parameters."""
    return whole_page(_described())


@cache
def _described() -> list[OperationInfo]:
    return [operation.describe() for operation in operations().values()]
