"""Members, invitations, sample history and the bin."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from vereda.client.connection import Resource
from vereda.engine.legend import name_key
from vereda.errors import UnsuitableInput

Role = Literal["owner", "editor", "labeller", "viewer"]


class Member(BaseModel):
    user_id: int
    name: str
    role: Role


class Invitation(BaseModel):
    id: int
    note: str | None
    inviter: str
    project: str | None
    role: Role | None
    expires_at: datetime
    link: str | None = None
    """Known only when it is made."""


class SampleVersion(BaseModel):
    revision: int
    author: str | None
    updated_at: datetime
    deleted: bool
    geometry: dict[str, Any]
    class_id: int
    set_id: int
    name: str | None


class BinItem(BaseModel):
    kind: Literal["samples", "scene", "result", "reference-sample", "procedure"]
    id: int
    name: str
    deleted_at: datetime
    deleted_by: str | None


class Activity(BaseModel):
    revision: int
    samples: list[dict[str, Any]] | None
    versions: dict[str, str]
    jobs: list[dict[str, Any]]


class Teamwork(Resource):
    def members(self) -> list[Member]:
        return [Member(**found) for found in self._api.items("members")]

    def add_member(self, name: str, role: Role = "editor") -> Member:
        return Member(**self._api.send("POST", "members", {"name": name, "role": role}))

    def change_role(self, name: str, role: Role) -> Member:
        return Member(**self._api.send("PATCH", self._member_path(name), {"role": role}))

    def remove_member(self, name: str) -> None:
        self._api.send("DELETE", self._member_path(name))

    def leave(self) -> None:
        self._api.send("DELETE", "membership")

    def invite(self, role: Role = "editor", note: str | None = None, days: int = 7) -> Invitation:
        """A link that lets one person join."""
        body = {"role": role, "note": note, "days": days}
        return Invitation(**self._api.send("POST", "invitations", body))

    def invitations(self) -> list[Invitation]:
        return [Invitation(**found) for found in self._api.items("invitations")]

    def withdraw(self, invitation: Invitation) -> None:
        self._api.send("DELETE", f"invitations/{invitation.id}")

    def activity(self, since: int | None = None) -> Activity:
        """`since` is the `revision` of an earlier answer."""
        return Activity(**self._api.get("activity", since=since))

    def sample_history(self, sample_id: int) -> list[SampleVersion]:
        return [SampleVersion(**found) for found in self._api.get(f"samples/{sample_id}/history")]

    def restore_sample(self, sample_id: int, revision: int) -> None:
        """Make that revision's state the newest."""
        self._api.send("POST", f"samples/{sample_id}/restore", {"to_revision": revision})

    def bin(self) -> list[BinItem]:
        return [BinItem(**found) for found in self._api.items("bin")]

    def restore(self, item: BinItem) -> None:
        self._api.send("POST", f"bin/{item.kind}/{item.id}/restore")

    def _member_path(self, name: str) -> str:
        for member in self.members():
            if name_key(member.name) == name_key(name):
                return f"members/{member.user_id}"
        raise UnsuitableInput(f"{name} is not a member of {self.name}. See members().")
