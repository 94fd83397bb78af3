from datetime import datetime

from fastapi import APIRouter, Request
from sqlalchemy import select

from vereda_server import accounts, models
from vereda_server.access import Administrator, Database
from vereda_server.accounts import Password
from vereda_server.addresses import link_to
from vereda_server.archives.authors import IS_ACCOUNT
from vereda_server.errors import NotFound
from vereda_server.fields import Id, Incoming, Name, Outgoing
from vereda_server.paging import Page, Paging, each

router = APIRouter(prefix="/admin/users", tags=["Administration"])


class Account(Outgoing):
    id: int
    name: str
    is_admin: bool
    disabled: bool
    created_at: datetime


class AccountChange(Incoming):
    is_admin: bool | None = None
    disabled: bool | None = None


class ResetLink(Outgoing):
    link: str
    expires_at: datetime


class AccountCreate(Incoming):
    name: Name
    password: Password | None = None
    is_admin: bool = False


@router.get("")
def list_users(_: Administrator, session: Database, paging: Paging) -> Page[Account]:
    return paging.page(session, select(models.User).where(IS_ACCOUNT), each(Account.model_validate))


@router.post("", status_code=201)
def create_user(body: AccountCreate, _: Administrator, session: Database) -> Account:
    """Without a password, they choose one through a reset link."""
    user = accounts.add_user(session, body.name, body.password, body.is_admin)
    session.commit()
    return Account.model_validate(user)


@router.patch("/{user_id}")
def change_user(user_id: Id, body: AccountChange, _: Administrator, session: Database) -> Account:
    """Disabling ends their sessions, tokens, tile addresses and invitations. Their work stays."""
    user = _find(session, user_id)
    standing = {"is_admin": user.is_admin, "disabled": user.disabled} | body.changes()
    accounts.change_standing(session, user, **standing)
    session.commit()
    return Account.model_validate(user)


@router.post("/{user_id}/reset-link", status_code=201)
def create_reset_link(
    user_id: Id, _: Administrator, session: Database, request: Request
) -> ResetLink:
    """A link with which the user chooses a new password, once."""
    credential, secret = accounts.issue_reset(session, _find(session, user_id))
    session.commit()
    return ResetLink(link=link_to(request, "reset", secret), expires_at=credential.expires_at)


def _find(session: Database, user_id: int) -> models.User:
    if (
        user := session.scalar(select(models.User).filter_by(id=user_id).where(IS_ACCOUNT))
    ) is None:
        raise NotFound(f"There is no user {user_id}.")
    return user
