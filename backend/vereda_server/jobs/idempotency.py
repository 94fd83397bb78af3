"""A submission that is sent again with the same `Idempotency-Key` starts nothing new.

What is compared is the HTTP request, before its route runs: by the time of a retry the samples may
have changed, and the uploads that it names may be spent.
"""

import hashlib
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute

from vereda_server.access import Database, SignedIn, TheSite, open_project
from vereda_server.jobs.schemas import Job, show_jobs
from vereda_server.jobs.submit import KEYED, keyed_job
from vereda_server.problems import AlreadyAccepted

Key = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        pattern=r"^[ -~]{1,200}$",
        description="Any text of your own, such as a UUID. Sending the same request with it again "
        "returns the same job. Another request with it is refused.",
    ),
]


async def _replay(
    request: Request, site: TheSite, session: Database, user: SignedIn, key: Key = None
) -> None:
    if key is None:
        return
    address = f"{request.url.path}?{request.url.query}\n".encode()
    digest = hashlib.sha256(address + await request.body()).hexdigest()

    def look() -> None:
        if (job := keyed_job(session, user.id, key, digest)) is not None:
            access = open_project(site, session, user, job.project_id, "read")
            raise AlreadyAccepted(show_jobs(access, [job])[0])

    await run_in_threadpool(look)
    session.info[KEYED] = {"idempotency_key": key, "idempotency_digest": digest}


_REPLAY = Depends(_replay)


def with_idempotency_keys(router: APIRouter) -> APIRouter:
    """Give the header to each route that starts a job."""
    for route in router.routes:
        if not isinstance(route, APIRoute) or _REPLAY in route.dependencies:
            continue
        if route.status_code == 202 and route.response_model is Job:
            route.dependencies.append(_REPLAY)
    return router
