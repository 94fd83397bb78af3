"""The limits that administrators set on storage, projects and jobs."""

from pathlib import Path
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from vereda.errors import LimitExceeded, counted
from vereda.formats.tables import TEXT_SUFFIXES, WORKBOOK_SUFFIXES
from vereda_server.access import Access
from vereda_server.models import Job, Member, Quotas, Upload, User
from vereda_server.storage.disk import KEEP_RECENT, bytes_in, idle, remove, size_of

_REMEDY = (
    "Delete scenes or results and ask an administrator to empty the bin, or to raise the quota."
)

_LABEL_FILE_BYTES = 20_000_000  # of all the project's uploads that wait
_LABEL_SUFFIXES = {
    *(".gpkg", ".geojson", ".json", ".kml", ".kmz", ".gpx", ".fgb", ".zip"),
    *(".shp", ".shx", ".dbf", ".prj", ".cpg"),
    *TEXT_SUFFIXES,
    *WORKBOOK_SUFFIXES,
}


class _Overflow(NamedTuple):
    used: int
    quota: float


def server_quotas(session: Session) -> Quotas:
    return session.get(Quotas, 1) or Quotas(id=1)


def check_upload(access: Access, filename: str, size: int) -> None:
    """A full project still takes files of labels. The job that reads them is checked too."""
    small = _announced(access) + size <= _LABEL_FILE_BYTES
    if not (small and Path(filename).suffix.lower() in _LABEL_SUFFIXES):
        check_room(access, filename, size)


def check_room(access: Access, what: str, size: int) -> None:
    if full := _overflow(access, size):
        raise LimitExceeded(
            f"{what} takes {_size(size)}, and this project uses {_size(full.used)} of its "
            f"{_size(full.quota)}. {_REMEDY}"
        )


def is_full(access: Access) -> bool:
    return _overflow(access, 0) is not None


def check_job(access: Access, queue: str, takes_space: bool) -> None:
    """A job's output has no known size, so the one that crosses the quota is let finish."""
    if (full := _overflow(access, 0)) and takes_space:  # any job clears old reports away
        raise LimitExceeded(
            f"This project uses {_size(full.used)}, and its quota is {_size(full.quota)}. {_REMEDY}"
        )
    most = server_quotas(access.session).jobs_per_user
    if most is not None and queue == "long":
        unfinished = select(func.count(Job.id)).where(
            Job.user_id == access.user.id, Job.queue == queue, Job.finished_at.is_(None)
        )
        if access.session.scalars(unfinished).one() >= most:
            raise LimitExceeded(
                f"You may have {counted(most, 'unfinished job')} at a time. Wait, or cancel one."
            )


def check_new_project(session: Session, owner: User) -> None:
    """Without it, more projects would be a way around the quota on each."""
    most = server_quotas(session).projects_per_user
    owned = select(func.count()).where(Member.user_id == owner.id, Member.role == "owner")
    if most is not None and not owner.is_admin and session.scalars(owned).one() >= most:
        raise LimitExceeded(
            f"You may own {counted(most, 'project')}, those in the bin included. "
            "Ask an administrator to empty the bin, or to raise the quota."
        )


def _storage_quota(access: Access) -> float | None:
    gigabytes = access.project.quota_gb or server_quotas(access.session).project_gb
    return gigabytes and gigabytes * 1e9


def _overflow(access: Access, added: int) -> _Overflow | None:
    """None if so many more bytes fit. Reports can be written again, so old ones make way.

    An upload counts in full from when it is announced.
    """
    if (quota := _storage_quota(access)) is None:
        return None
    files = access.files
    written = files.reports_and_objects()
    used = _announced(access) + bytes_in(files.scenes) + bytes_in(files.store().folder)
    used += sum(map(size_of, written))
    if used + added > quota:
        old = [path for path in written if idle(path, KEEP_RECENT)]
        if not added or used + added - sum(map(size_of, old)) <= quota:  # not for a refused file
            used -= sum(map(remove, old))
    return _Overflow(used, quota) if used + added > quota else None


def _announced(access: Access) -> int:
    total = access.all(Upload).with_only_columns(func.coalesce(func.sum(Upload.size), 0))
    return int(access.session.scalars(total).one())


def _size(size: float) -> str:
    return f"{size / 1e9:,.2f} GB" if size >= 1e9 else f"{size / 1e6:.3g} MB"
