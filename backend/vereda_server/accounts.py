"""Users, passwords, and the secrets that stand for a user."""

import hashlib
import secrets
import threading
from collections.abc import Iterable
from datetime import timedelta
from typing import Annotated, Literal

from pwdlib import PasswordHash
from pydantic import Field
from sqlalchemy import ColumnElement, delete, exists, select, update
from sqlalchemy.orm import Session

from vereda.engine.legend import name_key
from vereda_server.database.types import now
from vereda_server.errors import Conflict, NotFound, NotSignedIn
from vereda_server.models import Credential, Invitation, User

Kind = Literal["session", "token", "setup", "reset"]
Password = Annotated[str, Field(min_length=8, max_length=1000)]
LIFETIMES: dict[Kind, timedelta] = {
    "session": timedelta(days=30),
    "token": timedelta(days=365),
    "setup": timedelta(days=7),
    "reset": timedelta(days=2),
}
_ARGON2 = PasswordHash.recommended()
_hashing = threading.Semaphore(2)  # each hash takes 64 MB


def new_secret() -> str:
    return "vrd_" + secrets.token_urlsafe(32)


def issue(
    session: Session, kind: Kind, user: User | None, name: str = ""
) -> tuple[Credential, str]:
    """A new credential and its secret, which cannot be read again."""
    secret = new_secret()
    credential = Credential(
        user_id=user.id if user else None,
        kind=kind,
        name=name,
        secret_hash=hashed(secret),
        expires_at=now() + LIFETIMES[kind],
    )
    session.add(credential)
    return credential, secret


def find_credential(session: Session, kind: Kind, secret: str) -> Credential | None:
    return valid_credential(
        session, (Credential.kind == kind) & (Credential.secret_hash == hashed(secret))
    )


def valid_credential(session: Session, which: ColumnElement[bool]) -> Credential | None:
    found = session.scalar(select(Credential).where(which, Credential.expires_at > now()))
    return None if found is None or found.user.disabled else found


def revoke(session: Session, secret: str) -> None:
    session.execute(delete(Credential).where(Credential.secret_hash == hashed(secret)))


def find_user(session: Session, name: str) -> User | None:
    return session.scalar(select(User).where(User.name_key == name_key(name)))


def names_of(session: Session, user_ids: Iterable[int | None]) -> dict[int | None, str]:
    return dict(session.execute(select(User.id, User.name).where(User.id.in_(set(user_ids)))).all())


def add_user(session: Session, name: str, password: str | None = None, admin: bool = False) -> User:
    if find_user(session, name) is not None:
        raise Conflict(f"There is already a user called {name}. Choose another name.")
    stored = _password_hash(password) if password else None
    user = User(name=name, name_key=name_key(name), password_hash=stored, is_admin=admin)
    session.add(user)
    session.flush()
    return user


def check_password(session: Session, name: str, password: str) -> User:
    user = find_user(session, name)
    with _hashing:
        if user is None or user.password_hash is None:
            _ARGON2.hash(password)  # takes as long, so the wait does not tell which names exist
        elif _ARGON2.verify(password, user.password_hash):
            if user.disabled:
                raise NotSignedIn("This account is disabled. Ask an administrator to enable it.")
            return user
    raise NotSignedIn("The name or the password is wrong.")


def change_password(session: Session, user: User, password: str, keep: Credential) -> None:
    """Ends the user's other sessions. Their API tokens stay."""
    user.password_hash = _password_hash(password)
    others = delete(Credential).where(Credential.user_id == user.id, Credential.id != keep.id)
    session.execute(others.where(Credential.kind != "token"))


def issue_reset(session: Session, user: User) -> tuple[Credential, str]:
    """It replaces any earlier link. The password holds until the link is used."""
    if user.disabled:
        raise Conflict(f"{user.name} is disabled. Enable the account first.")
    session.execute(delete(Credential).filter_by(user_id=user.id, kind="reset"))
    return issue(session, "reset", user)


def reset_password(session: Session, secret: str, password: str) -> User:
    """Ends every session and token, since the account may have been in other hands."""
    if link := find_credential(session, "reset", secret):
        user, stored = link.user, _password_hash(password)
        ended = delete(Credential).filter_by(user_id=user.id).returning(Credential.id)
        if link.id in session.scalars(ended).all():  # else another request was quicker
            user.password_hash = stored
            return user
    raise NotFound("This link is used or out of date. Ask an administrator for a new one.")


def change_standing(session: Session, user: User, is_admin: bool, disabled: bool) -> None:
    working = User.is_admin & ~User.disabled
    # The write takes their locks, so two administrators cannot each demote the other.
    locked = update(User).where(working).values(is_admin=True).returning(User.id)
    if set(session.scalars(locked)) == {user.id} and (disabled or not is_admin):
        raise Conflict("The server needs an administrator. Make someone else one first.")
    user.is_admin, user.disabled = is_admin, disabled
    if disabled:
        session.execute(delete(Credential).filter_by(user_id=user.id))
        session.execute(delete(Invitation).filter_by(inviter_id=user.id))


def has_administrator(session: Session) -> bool:
    return bool(session.scalar(select(exists().where(User.is_admin))))


def add_first_administrator(session: Session, secret: str, name: str, password: str) -> User:
    # Deleting every link at once lets only one of two simultaneous requests through.
    spent = delete(Credential).where(Credential.kind == "setup")
    links = session.execute(spent.returning(Credential.secret_hash, Credential.expires_at)).all()
    if not any(stored == hashed(secret) and until > now() for stored, until in links):
        raise NotSignedIn(
            "This set-up link is used or out of date. Sign in, or restart the server for a new one."
        )
    return add_user(session, name, password, admin=True)


def _password_hash(password: str) -> str:
    with _hashing:
        return _ARGON2.hash(password)


def hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
