"""Empty the bin, and remove the files that nothing refers to."""

import shutil
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

import shapely
from pydantic import Field, ValidationError
from sqlalchemy import ColumnElement, and_, delete, select, update
from sqlalchemy.orm import Session

from vereda.errors import InvalidRecipe
from vereda_server.fields import Outgoing
from vereda_server.jobs.submit import ACTIVE
from vereda_server.models import (
    Base,
    Job,
    Project,
    Publication,
    Reference,
    Result,
    Sample,
    SampleRevision,
    SampleSet,
    Scene,
    StoredProcedure,
    Upload,
)
from vereda_server.projects import begin_change
from vereda_server.samples.rows import located
from vereda_server.site import Site
from vereda_server.storage.disk import KEEP_RECENT, bytes_in, idle, remove
from vereda_server.storage.references import KEY, needed_keys, read_by_procedures

KEEP_UPLOADS = timedelta(days=1)


class CleanupReport(Outgoing):
    projects: int = Field(default=0, description="How many were emptied from the bin.")
    scenes: int = 0
    results: int = 0
    samples: int = 0
    freed_bytes: int = 0
    notes: list[str] = Field(default_factory=list, description="What was left, and why.")


def clean_up(site: Site, project_id: int | None, deleted_before: datetime | None) -> CleanupReport:
    """One project or all. With `deleted_before`, what went to the bin by then is gone for good."""
    report = CleanupReport()
    query = select(Project).order_by(Project.id)
    with site.session() as session:
        projects = session.scalars(query.filter_by(id=project_id) if project_id else query).all()
    for project in projects:
        try:
            if deleted_before and project.deleted_at and project.deleted_at <= deleted_before:
                _remove_project(site, project.id, deleted_before, report)
                continue
            if deleted_before and not project.deleted_at:  # a binned project comes back whole
                _empty_bin(site, project, deleted_before, report)
            _remove_files(site, project, report)
        except _Busy:
            report.notes.append(f"{project.name} has jobs under way, so its files were left.")
        except (InvalidRecipe, ValidationError):
            report.notes.append(
                f"{project.name} has a result whose recipe this version cannot read, "
                "so its files were left."
            )
    return report


class _Busy(Exception):
    """A job may use files that no row names yet."""


def _hold_jobs(session: Session, project_id: int) -> set[int]:
    """Until the transaction ends, no job can be added to the project. Returns those it has had."""
    # SQLite has one writer. On PostgreSQL, a new job's foreign key waits for this row's lock.
    session.execute(update(Project).filter_by(id=project_id).values(revision=Project.revision))
    session.execute(select(Project.id).filter_by(id=project_id).with_for_update())
    jobs = session.execute(select(Job.id, Job.state).filter_by(project_id=project_id)).all()
    if any(job.state in ACTIVE for job in jobs):
        raise _Busy
    return {job.id for job in jobs}


def _remove_project(site: Site, project_id: int, before: datetime, report: CleanupReport) -> None:
    still_binned = select(Project.id).where(Project.id == project_id, Project.deleted_at <= before)
    with site.session.begin() as session:
        _hold_jobs(session, project_id)
        if session.scalar(still_binned) is None:
            return
        for table in reversed(Base.metadata.sorted_tables):
            if "project_id" in table.c:
                session.execute(delete(table).where(table.c.project_id == project_id))
        session.execute(delete(Project).filter_by(id=project_id))
    folder = site.files(project_id).folder
    report.projects += 1
    report.freed_bytes += bytes_in(folder)
    with suppress(FileNotFoundError):
        shutil.rmtree(folder)


def _empty_bin(site: Site, project: Project, before: datetime, report: CleanupReport) -> None:
    def due(model: Any) -> ColumnElement[bool]:
        return and_(model.project_id == project.id, model.deleted_at <= before)

    with site.session.begin() as session:
        begin_change(session, project.id)
        session.execute(delete(StoredProcedure).where(due(StoredProcedure)))
        read = read_by_procedures(session, project.id)

        def binned(model: Any) -> ColumnElement[bool]:
            return and_(due(model), model.id.not_in(read[model]))

        # A deleted set comes back only with its samples.
        needed_sets = select(SampleSet.id).where(
            SampleSet.id.in_(read[SampleSet]), SampleSet.deleted_at.is_not(None)
        )
        samples = due(Sample) & ~Sample.purged & Sample.set_id.not_in(needed_sets)
        history = SampleRevision.sample_id.in_(select(Sample.id).where(samples))
        session.execute(delete(SampleRevision).where(history))
        blank = {"purged": True, "name": None, **located(shapely.Point(0, 0))}
        blanked = update(Sample).where(samples).values(blank).returning(Sample.id)
        report.samples += len(session.scalars(blanked).all())

        session.execute(delete(Reference).where(binned(Reference)))
        unpublished = Publication.result_id.in_(select(Result.id).where(binned(Result)))
        session.execute(delete(Publication).where(unpublished))
        # A table that is not in the bin only loses its parent.
        maps = select(Result.id).where(binned(Result), *_unreferenced(Result))
        session.execute(update(Result).where(Result.parent_id.in_(maps)).values(parent_id=None))
        results = delete(Result).where(binned(Result), *_unreferenced(Result))
        report.results += len(session.scalars(results.returning(Result.id)).all())
        scenes = delete(Scene).where(binned(Scene), *_unreferenced(Scene))
        report.scenes += len(session.scalars(scenes.returning(Scene.id)).all())
        for model in (Scene, Result, Reference, SampleSet):
            for number, name in session.execute(select(model.id, model.name).where(due(model))):
                stays = f"{name} stays in the bin of {project.name}, because"
                if procedure := read[model].get(number):
                    report.notes.append(f"{stays} the procedure {procedure} reads it.")
                elif model is not SampleSet:
                    report.notes.append(f"{stays} a reference sample or other work rests on it.")


def _unreferenced(model: type[Scene | Result]) -> list[ColumnElement[bool]]:
    """That no other table points at the row, so that removing it takes nothing else along."""
    return [
        model.id.not_in(select(link.parent).where(link.parent.is_not(None)))
        for table in Base.metadata.sorted_tables
        for link in table.foreign_keys
        if link.column.table is model.__table__ and table is not model.__table__
    ]


def _remove_files(site: Site, project: Project, report: CleanupReport) -> None:
    files = site.files(project.id)
    with site.session.begin() as session:
        jobs = _hold_jobs(session, project.id)
    with site.session() as session:  # the slow part, so it holds no lock
        needed = needed_keys(session, project.id)
    stored = [*files.store().folder.glob("*"), *files.scenes.glob("*")]
    unused = [
        path
        for path in stored
        if (key := KEY.match(path.name)) and key[0] not in needed and path.is_file()
    ]
    with site.session.begin() as session:
        if _hold_jobs(session, project.id) - jobs:
            raise _Busy
        old = [path for path in unused if idle(path, KEEP_RECENT)]
        report.freed_bytes += sum(map(remove, old))
        uploads = session.scalars(select(Upload.id).filter_by(project_id=project.id))
        abandoned = [one for one in uploads if idle(files.upload(one), KEEP_UPLOADS)]
        session.execute(delete(Upload).where(Upload.id.in_(abandoned)))
    report.freed_bytes += sum(remove(files.upload(one)) for one in abandoned)
    if len(old) < len(unused):
        report.notes.append(
            f"{project.name} has unused files from the last {KEEP_RECENT.seconds // 60} minutes. "
            "A later clean-up will remove them."
        )
