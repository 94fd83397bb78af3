"""The limits that administrators set on storage, projects and jobs."""

import os
from contextlib import suppress
from pathlib import Path

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from vereda.errors import LimitExceeded, counted
from vereda_server.access import Access
from vereda_server.models import Job, Member, Quotas, Upload, User

_REMEDY = (
    "Delete scenes or results and ask an administrator to empty the bin, or to raise the quota."
)


def server_quotas(session: Session) -> Quotas:
    return session.get(Quotas, 1) or Quotas(id=1)


def bytes_in(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):  # a job has renamed it meanwhile
                total += os.lstat(os.path.join(parent, name)).st_size  # noqa: PTH118
    return total


def check_upload(access: Access, filename: str, size: int) -> None:
    if (quota := _storage_quota(access)) is not None and (used := _used(access)) + size > quota:
        raise LimitExceeded(
            f"{filename} takes {_size(size)}, and this project uses {_size(used)} of its "
            f"{_size(quota)}. {_REMEDY}"
        )


def check_job(access: Access, queue: str, takes_space: bool) -> None:
    """A job's output has no known size, so the one that crosses the quota is let finish."""
    quota = _storage_quota(access) if takes_space else None
    if quota is not None and (used := _used(access)) > quota:
        raise LimitExceeded(
            f"This project uses {_size(used)}, and its quota is {_size(quota)}. {_REMEDY}"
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


def _used(access: Access) -> int:
    """An upload counts in full from when it is announced. Scratch space does not count."""
    announced = access.all(Upload).with_only_columns(func.coalesce(func.sum(Upload.size), 0))
    kept = set(access.files.folder.glob("*")) - {
        access.files.scratch,
        access.files.upload(0).parent,
    }
    return int(access.session.scalars(announced).one()) + sum(map(bytes_in, kept))


def _size(size: float) -> str:
    return f"{size / 1e9:,.2f} GB" if size >= 1e9 else f"{size / 1e6:.3g} MB"
