"""Links that let one person in. Each is worth only what its inviter may still grant."""

from dataclasses import dataclass
from datetime import timedelta
from typing import cast

from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session

from vereda_server import accounts, members
from vereda_server.access import Role, role_in, visible_projects
from vereda_server.database.types import now
from vereda_server.errors import Forbidden, NotFound
from vereda_server.models import Invitation, Project, User

_GONE = "This invitation is used, withdrawn or out of date. Ask for a new one."


def pending() -> Select[Invitation]:
    return select(Invitation).where(Invitation.expires_at > now())


def invite(session: Session, invitation: Invitation, days: int) -> str:
    """Returns the secret, which cannot be read again."""
    session.execute(delete(Invitation).where(Invitation.expires_at < now()))
    secret = accounts.new_secret()
    invitation.secret_hash = accounts.hashed(secret)
    invitation.expires_at = now() + timedelta(days=days)
    session.add(invitation)
    return secret


@dataclass(frozen=True)
class Offer:
    invitation: Invitation
    inviter: User
    project: Project | None

    @property
    def creates_account(self) -> bool:
        """Anyone can own a project, so only administrators let new people onto the server."""
        return self.inviter.is_admin


def find_offer(session: Session, secret: str) -> Offer:
    invitation = session.scalar(pending().filter_by(secret_hash=accounts.hashed(secret)))
    if invitation is not None:
        inviter = session.get_one(User, invitation.inviter_id)
        project = session.scalar(
            visible_projects(inviter).where(Project.id == invitation.into_project_id)
        )
        if invitation.into_project_id is None and inviter.is_admin:
            return Offer(invitation, inviter, None)
        if project is not None and role_in(session, project, inviter) == "owner":
            return Offer(invitation, inviter, project)
    raise NotFound(_GONE)


def accept(session: Session, offer: Offer, user: User) -> None:
    spent = delete(Invitation).filter_by(id=offer.invitation.id).returning(Invitation.id)
    if session.scalar(spent) is None:  # another request was quicker
        raise NotFound(_GONE)
    if offer.project is not None:
        members.add_member(session, offer.project.id, user, cast(Role, offer.invitation.role))


def register(session: Session, offer: Offer, name: str, password: str) -> User:
    if not offer.creates_account:
        raise Forbidden("This invitation needs an account. Sign in, or ask an administrator.")
    user = accounts.add_user(session, name, password)
    accept(session, offer, user)
    return user
