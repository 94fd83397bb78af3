from datetime import datetime

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from pydantic import Field
from sqlalchemy import delete

from vereda_server import models
from vereda_server.access import Database, Owning, TheSite
from vereda_server.addresses import api_root
from vereda_server.fields import Id, Outgoing
from vereda_server.jobs.report_requests import Publish
from vereda_server.jobs.schemas import Job, start
from vereda_server.models import Publication
from vereda_server.publications import published_page, secret_of
from vereda_server.reports import contents

router = APIRouter(tags=["Reports"])
_OF_RESULT = "/projects/{project_id}/results/{result_id}/publication"
_PAGE_HEADERS = {
    # The sandbox gives the page an origin of its own, so it can never act as a signed-in reader.
    # The page's own policy narrows its scripts to the two that it was written with.
    "Content-Security-Policy": "sandbox allow-scripts allow-modals; default-src 'none'; "
    "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "X-Robots-Tag": "noindex",
}


class PublishedLink(Outgoing):
    url: str = Field(description="Anyone who has it can read the report.")
    published_at: datetime


@router.post(_OF_RESULT, status_code=202)
def publish(result_id: Id, access: Owning) -> Job:
    """Publish a map's report as it is now. Publishing again updates it at the same link."""
    request = Publish(**contents(access, result_id))
    return start(access, request, f"Publish {access.get(models.Result, result_id).name}")


@router.get(_OF_RESULT)
def get_publication(result_id: Id, access: Owning, request: Request) -> PublishedLink | None:
    """Null if the map is not published."""
    of_map = access.all(Publication).filter_by(result_id=access.get(models.Result, result_id).id)
    if (found := access.session.scalar(of_map)) is None:
        return None
    url = f"{api_root(request)}/published/{secret_of(access.site.signing_key, found)}"
    return PublishedLink(url=url, published_at=found.published_at)


@router.delete(_OF_RESULT, status_code=204)
def withdraw(result_id: Id, access: Owning) -> None:
    """The link stops working for good. Publishing again gives another."""
    own = delete(Publication).filter_by(project_id=access.project.id, result_id=result_id)
    access.session.execute(own)
    access.session.commit()


@router.get("/published/{secret}", response_class=HTMLResponse)
def read_publication(secret: str, site: TheSite, session: Database) -> HTMLResponse:
    """Needs no account."""
    return HTMLResponse(published_page(session, site.signing_key, secret), headers=_PAGE_HEADERS)
