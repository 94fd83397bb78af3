"""Users, passwords, and the secrets that stand for a user."""

import hashlib
import secrets
import threading
from collections.abc import Iterable
from datetime import timedelta
from typing import Annotated, Literal

from pwdlib import PasswordHash
from pydantic import Field
from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from vereda.engine.legend import name_key
from vereda_server.database.types import now
from vereda_server.errors import Conflict, NotSignedIn
from vereda_server.models import Credential, User

Kind = Literal["session", "token", "setup"]
Password = Annotated[str, Field(min_length=8, max_length=1000)]
LIFETIMES: dict[Kind, timedelta] = {
    "session": timedelta(days=30),
    "token": timedelta(days=365),
    "setup": timedelta(days=7),
}
_ARGON2 = PasswordHash.recommended()
_hashing = threading.Semaphore(2)  # each hash takes 64 MB


def issue(
    session: Session, kind: Kind, user: User | None, name: str = ""
) -> tuple[Credential, str]:
    """A new credential and its secret, which cannot be read again."""
    secret = "vrd_" + secrets.token_urlsafe(32)
    credential = Credential(
        user_id=user.id if user else None,
        kind=kind,
        name=name,
        secret_hash=_hashed(secret),
        expires_at=now() + LIFETIMES[kind],
    )
    session.add(credential)
    return credential, secret


def holder(session: Session, kind: Kind, secret: str) -> User | None:
    valid = Credential.secret_hash == _hashed(secret), Credential.expires_at > now()
    return session.scalar(select(User).join(Credential).where(Credential.kind == kind, *valid))


def revoke(session: Session, secret: str) -> None:
    session.execute(delete(Credential).where(Credential.secret_hash == _hashed(secret)))


def find_user(session: Session, name: str) -> User | None:
    return session.scalar(select(User).where(User.name_key == name_key(name)))


def names_of(session: Session, user_ids: Iterable[int | None]) -> dict[int | None, str]:
    return dict(session.execute(select(User.id, User.name).where(User.id.in_(set(user_ids)))).all())


def add_user(session: Session, name: str, password: str | None = None, admin: bool = False) -> User:
    if find_user(session, name) is not None:
        raise Conflict(f"There is already a user called {name}. Choose another name.")
    with _hashing:
        hashed = _ARGON2.hash(password) if password else None
    user = User(name=name, name_key=name_key(name), password_hash=hashed, is_admin=admin)
    session.add(user)
    session.flush()
    return user


def check_password(session: Session, name: str, password: str) -> User:
    user = find_user(session, name)
    with _hashing:
        if user is None or user.password_hash is None:
            _ARGON2.hash(password)  # takes as long, so the wait does not tell which names exist
        elif _ARGON2.verify(password, user.password_hash):
            return user
    raise NotSignedIn("The name or the password is wrong.")


def has_administrator(session: Session) -> bool:
    return bool(session.scalar(select(exists().where(User.is_admin))))


def add_first_administrator(session: Session, secret: str, name: str, password: str) -> User:
    # Deleting every link at once lets only one of two simultaneous requests through.
    spent = delete(Credential).where(Credential.kind == "setup")
    links = session.execute(spent.returning(Credential.secret_hash, Credential.expires_at)).all()
    if not any(hashed == _hashed(secret) and until > now() for hashed, until in links):
        raise NotSignedIn(
            "This set-up link is used or out of date. Sign in, or restart the server for a new one."
        )
    return add_user(session, name, password, admin=True)


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
