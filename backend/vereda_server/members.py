"""Who belongs to a project. It never loses its last owner."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from vereda_server.access import Role
from vereda_server.errors import Conflict, NotFound
from vereda_server.models import Member, User
from vereda_server.projects import begin_change


def add_member(session: Session, project_id: int, user: User, role: Role) -> Member:
    if _locked(session, project_id, user.id) is not None:
        raise Conflict(f"{user.name} is already a member. Change their role instead.")
    member = Member(project_id=project_id, user_id=user.id, role=role)
    session.add(member)
    return member


def change_role(session: Session, project_id: int, user_id: int, role: Role) -> Member:
    member = _leaving_an_owner(session, project_id, user_id, stays_owner=role == "owner")
    member.role = role
    return member


def remove_member(session: Session, project_id: int, user_id: int) -> None:
    session.delete(_leaving_an_owner(session, project_id, user_id, stays_owner=False))


def _leaving_an_owner(session: Session, project_id: int, user_id: int, stays_owner: bool) -> Member:
    member = _locked(session, project_id, user_id)
    if member is None:
        raise NotFound(f"User {user_id} is not a member of this project.")
    owners = select(Member.user_id).filter_by(project_id=project_id, role="owner")
    if not stays_owner and set(session.scalars(owners)) == {user_id}:
        raise Conflict("A project needs an owner. Make another member its owner first.")
    return member


def _locked(session: Session, project_id: int, user_id: int) -> Member | None:
    begin_change(session, project_id)  # or two owners could each remove the other
    return session.scalar(select(Member).filter_by(project_id=project_id, user_id=user_id))
