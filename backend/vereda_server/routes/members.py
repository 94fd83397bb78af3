from collections.abc import Sequence

from fastapi import APIRouter
from pydantic import Field

from vereda_server import accounts, members, models
from vereda_server.access import Access, Owning, Reading, Role, Seeing
from vereda_server.errors import NotFound
from vereda_server.fields import Id, Incoming, Name, Outgoing
from vereda_server.paging import Page, Paging

router = APIRouter(prefix="/projects/{project_id}", tags=["Members"])


class Member(Outgoing):
    user_id: int
    name: str
    role: Role


class MemberChange(Incoming):
    role: Role


class MemberCreate(MemberChange):
    name: Name = Field(description="Of a user who has an account.")


@router.get("/members")
def list_members(access: Reading, paging: Paging) -> Page[Member]:
    return paging.page(access.session, access.all(models.Member), lambda rows: _show(access, rows))


@router.post("/members", status_code=201)
def add_member(body: MemberCreate, access: Owning) -> Member:
    user = accounts.find_user(access.session, body.name)
    if user is None:
        raise NotFound(f"Nobody here is called {body.name}. Check the name, or send an invitation.")
    member = members.add_member(access.session, access.project.id, user, body.role)
    access.session.commit()
    return _show(access, [member])[0]


@router.patch("/members/{user_id}")
def change_member(user_id: Id, body: MemberChange, access: Owning) -> Member:
    member = members.change_role(access.session, access.project.id, user_id, body.role)
    access.session.commit()
    return _show(access, [member])[0]


@router.delete("/members/{user_id}", status_code=204)
def remove_member(user_id: Id, access: Owning) -> None:
    """Their samples stay. Their tile addresses for the project stop working."""
    members.remove_member(access.session, access.project.id, user_id)
    access.session.commit()


@router.delete("/membership", status_code=204)
def leave_project(access: Seeing) -> None:
    members.remove_member(access.session, access.project.id, access.user.id)
    access.session.commit()


def _show(access: Access, rows: Sequence[models.Member]) -> list[Member]:
    names = accounts.names_of(access.session, (row.user_id for row in rows))
    return [Member.model_validate(vars(row) | {"name": names[row.user_id]}) for row in rows]
