from datetime import datetime

from fastapi import APIRouter
from sqlalchemy import Select, select

from vereda_server import accounts
from vereda_server.access import Database, SignedIn
from vereda_server.errors import NotFound
from vereda_server.fields import Id, Incoming, Name, Outgoing
from vereda_server.models import Credential, User
from vereda_server.paging import Page, Paging, each

router = APIRouter(prefix="/tokens", tags=["Signing in"])


class Token(Outgoing):
    id: int
    name: str
    created_at: datetime
    expires_at: datetime


class NewToken(Token):
    secret: str


class TokenCreate(Incoming):
    name: Name


@router.get("")
def list_tokens(user: SignedIn, session: Database, paging: Paging) -> Page[Token]:
    return paging.page(session, _tokens_of(user), each(Token.model_validate))


@router.post("", status_code=201)
def create_token(body: TokenCreate, user: SignedIn, session: Database) -> NewToken:
    """The secret is shown only in this answer."""
    token, secret = accounts.issue(session, "token", user, body.name)
    session.commit()
    return NewToken(**dict(Token.model_validate(token)), secret=secret)


@router.delete("/{token_id}", status_code=204)
def revoke_token(token_id: Id, user: SignedIn, session: Database) -> None:
    token = session.scalar(_tokens_of(user).where(Credential.id == token_id))
    if token is None:
        raise NotFound(f"You have no token {token_id}.")
    session.delete(token)
    session.commit()


def _tokens_of(user: User) -> Select[Credential]:
    return select(Credential).filter_by(user_id=user.id, kind="token")
