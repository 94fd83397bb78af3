"""Slow down the guessing of passwords. The count is in the database, so processes share it.

A refusal lasts a minute at most and does not count as an attempt. A browser in which the user has
signed in before has an allowance of its own, which nobody else's guesses can spend.
"""

import hmac
from datetime import timedelta
from ipaddress import ip_network

from fastapi import HTTPException, Request, Response
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from vereda.engine.legend import name_key
from vereda_server import accounts
from vereda_server.database.types import now
from vereda_server.models import PasswordAttempt, User

WINDOW = timedelta(minutes=1)
PER_NAME_AND_SOURCE, PER_NAME, PER_SOURCE = 5, 20, 30
_COOKIE = "vereda_browser"
_KNOWN = "a known browser"


def check_password(request: Request, session: Session, name: str, password: str) -> User:
    attempt = PasswordAttempt(
        name_hash=accounts.hashed(name_key(name)), source=_source(request, session, name)
    )
    session.execute(delete(PasswordAttempt).where(PasswordAttempt.created_at < now() - WINDOW))
    session.add(attempt)
    session.commit()  # before the check, so that simultaneous guesses see each other
    forget = delete(PasswordAttempt).filter_by(id=attempt.id)
    if _too_many(session, attempt):
        session.execute(forget)
        session.commit()
        raise HTTPException(
            429,
            "Too many wrong passwords. Wait a minute, then try again.",
            {"Retry-After": str(WINDOW.seconds)},
        )
    user = accounts.check_password(session, name, password)
    session.execute(forget)
    session.commit()
    return user


def remember_browser(request: Request, response: Response, user: User) -> None:
    response.set_cookie(
        _COOKIE,
        _mark(request, user),
        max_age=365 * 86_400,
        httponly=True,
        samesite="strict",
        secure=request.url.scheme == "https",
    )


def _too_many(session: Session, attempt: PasswordAttempt) -> bool:
    same_name = PasswordAttempt.name_hash == attempt.name_hash
    same_source = PasswordAttempt.source == attempt.source
    recent = session.execute(select(same_name, same_source).where(same_name | same_source)).all()
    if sum(name and source for name, source in recent) > PER_NAME_AND_SOURCE:
        return True
    return attempt.source != _KNOWN and (
        sum(name for name, _ in recent) > PER_NAME
        or sum(source for _, source in recent) > PER_SOURCE
    )


def _source(request: Request, session: Session, name: str) -> str:
    user, mark = accounts.find_user(session, name), request.cookies.get(_COOKIE, "")
    if user is not None and hmac.compare_digest(mark.encode(), _mark(request, user).encode()):
        return _KNOWN
    host = request.client.host if request.client else ""
    try:  # one IPv6 subscriber has a whole network of addresses
        return host if "." in host else str(ip_network(f"{host}/64", strict=False))
    except ValueError:
        return host


def _mark(request: Request, user: User) -> str:
    """It ends with the password, so whoever once knew that gains nothing."""
    signed = f"browser.{user.id}.{user.password_hash}".encode()
    return hmac.digest(request.app.state.site.signing_key, signed, "sha256").hex()
