"""What only an administrator may do."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel

from vereda.client.connection import Connection, Resource
from vereda.client.team import Invitation


class User(Resource):
    is_admin: bool
    disabled: bool

    def change(self, is_admin: bool | None = None, disabled: bool | None = None) -> "User":
        body = {"is_admin": is_admin, "disabled": disabled}
        return User.at(self._api, self._api.send("PATCH", f"admin/users/{self.id}", body))

    def reset_link(self) -> str:
        """With which they choose a new password, once."""
        return str(self._api.send("POST", f"admin/users/{self.id}/reset-link")["link"])


class ProjectStorage(BaseModel):
    id: int
    name: str
    owners: list[str]
    deleted_at: datetime | None
    scene_bytes: int
    result_bytes: int
    total_bytes: int
    quota_gb: float | None


class Quotas(BaseModel):
    project_gb: float | None
    projects_per_user: int | None
    jobs_per_user: int | None


class CleanupReport(BaseModel):
    projects: int
    scenes: int
    results: int
    samples: int
    freed_bytes: int
    notes: list[str]


class ServerStatus(BaseModel):
    workers: list[dict[str, Any]]
    jobs: list[dict[str, Any]]
    unfinished_jobs: int
    disk_bytes: int
    free_bytes: int


class Administration:
    def __init__(self, api: Connection) -> None:
        self._api = api

    def users(self) -> list[User]:
        return [User.at(self._api, found) for found in self._api.items("admin/users")]

    def invite(self, note: str | None = None, days: int = 7) -> Invitation:
        """A link that creates one account."""
        body = {"note": note, "days": days}
        return Invitation(**self._api.send("POST", "admin/invitations", body))

    def invitations(self) -> list[Invitation]:
        return [Invitation(**found) for found in self._api.items("admin/invitations")]

    def withdraw(self, invitation: Invitation) -> None:
        self._api.send("DELETE", f"admin/invitations/{invitation.id}")

    def status(self) -> ServerStatus:
        return ServerStatus(**self._api.get("admin/status"))

    def storage(self) -> list[ProjectStorage]:
        return [ProjectStorage(**found) for found in self._api.items("admin/storage")]

    def quotas(self) -> Quotas:
        return Quotas(**self._api.get("admin/quotas"))

    def set_quotas(self, **limits: float | None) -> Quotas:
        """Any of `project_gb`, `projects_per_user` and `jobs_per_user`. None is no limit."""
        return Quotas(**self._api.send("PATCH", "admin/quotas", limits))

    def set_project_quota(self, project_id: int, gigabytes: float | None) -> None:
        self._api.send("PATCH", f"admin/storage/{project_id}", {"quota_gb": gigabytes})

    def clean_up(
        self, project_id: int | None = None, empty_bin: bool = False, older_than_days: int = 30
    ) -> CleanupReport:
        """Remove files that nothing refers to. Emptying the bin first cannot be undone."""
        body = {
            "project_id": project_id,
            "empty_bin": empty_bin,
            "older_than_days": older_than_days,
        }
        return CleanupReport(**self._api.send("POST", "admin/cleanup", body))
