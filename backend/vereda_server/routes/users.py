from datetime import datetime

from fastapi import APIRouter
from sqlalchemy import select

from vereda_server import accounts, models
from vereda_server.access import Administrator, Database
from vereda_server.accounts import Password
from vereda_server.fields import Incoming, Name, Outgoing
from vereda_server.paging import Page, Paging, each

router = APIRouter(prefix="/admin/users", tags=["Administration"])


class Account(Outgoing):
    id: int
    name: str
    is_admin: bool
    created_at: datetime


class AccountCreate(Incoming):
    name: Name
    password: Password | None = None
    is_admin: bool = False


@router.get("")
def list_users(_: Administrator, session: Database, paging: Paging) -> Page[Account]:
    return paging.page(session, select(models.User), each(Account.model_validate))


@router.post("", status_code=201)
def create_user(body: AccountCreate, _: Administrator, session: Database) -> Account:
    """Without a password, they choose one through a reset link."""
    user = accounts.add_user(session, body.name, body.password, body.is_admin)
    session.commit()
    return Account.model_validate(user)
