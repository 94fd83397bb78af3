"""Forget old previews and reviews: their jobs, their results, and the files that only they use."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta

from sqlalchemy import ColumnElement, delete, func, select
from sqlalchemy.orm import Session, aliased

from vereda.engine.context import KEY_LENGTH
from vereda.errors import InvalidRecipe
from vereda_server.database.types import now
from vereda_server.jobs.submit import ACTIVE
from vereda_server.models import Job, Result
from vereda_server.models.base import Json
from vereda_server.plans import Plan
from vereda_server.site import Site
from vereda_server.storage.disk import idle
from vereda_server.storage.references import read_by_procedures

KEEP_NEWEST = 10
"""So many of each person's live jobs of one name, in each project, last `KEEP_LONGEST`."""
KEEP_LONGEST = timedelta(days=7)  # as long as their signed tile addresses
KEEP_AT_LEAST = timedelta(minutes=10)
_AT_ONCE = 5000


def expire_previews(site: Site) -> None:
    with site.session() as session:
        expired = _expired(session)
    for project_id, job_ids in expired.items():
        with site.session.begin() as session:
            unwanted = set[str]()
            for plan in _plans(session, Job.id.in_(job_ids), Result.job_id.in_(job_ids)):
                with suppress(InvalidRecipe):  # its operation has changed, and it must still go
                    unwanted |= _keys([plan])
            session.execute(delete(Job).where(Job.id.in_(job_ids)))
        with site.session() as session:
            own = Result.project_id == project_id
            unfinished = (Job.project_id == project_id) & Job.state.in_(ACTIVE)
            unwanted -= _keys(_plans(session, unfinished, own))
            unwanted -= set(session.scalars(select(Result.key).where(own)))
        # A job touches each stored file that it uses, so one that starts meanwhile loses nothing.
        for path in site.files(project_id).store().folder.glob("*"):
            if path.name[:KEY_LENGTH] in unwanted and idle(path, KEEP_AT_LEAST / 2):
                path.unlink(missing_ok=True)


def _expired(session: Session) -> dict[int, list[int]]:
    """The jobs' ids, by project."""
    alike = Job.project_id, Job.user_id, Job.name
    place = func.row_number().over(partition_by=alike, order_by=Job.id.desc()).label("place")
    ended = select(Job.id, Job.project_id, Job.finished_at, place)
    live = ended.where(Job.request["live"].as_boolean(), Job.state.not_in(ACTIVE)).subquery()
    child = aliased(Result)
    assessed = select(Result.job_id).join(child, child.parent_id == Result.id).where(~child.live)
    read = select(Result.job_id).where(Result.id.in_(read_by_procedures(session)[Result]))
    overtaken = (live.c.place > KEEP_NEWEST) & (live.c.finished_at < now() - KEEP_AT_LEAST)
    query = select(live.c.project_id, live.c.id).where(
        overtaken | (live.c.finished_at < now() - KEEP_LONGEST),
        live.c.id.not_in(assessed),
        live.c.id.not_in(read),
    )
    found: dict[int, list[int]] = {}
    for project_id, job_id in session.execute(query.limit(_AT_ONCE)):
        found.setdefault(project_id, []).append(job_id)
    return found


def _plans(session: Session, jobs: ColumnElement[bool], results: ColumnElement[bool]) -> list[Json]:
    """Jobs are read first, so one that ends in between is found among the results."""
    requests = session.scalars(select(Job.request).where(jobs)).all()
    plans = [request["plan"] for request in requests if "plan" in request]
    return [*plans, *session.scalars(select(Result.plan).where(results))]


def _keys(plans: Iterable[Json]) -> set[str]:
    return {key for plan in plans for key in Plan.model_validate(plan).keys.values()}
