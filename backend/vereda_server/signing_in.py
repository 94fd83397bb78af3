"""Start a browser's session."""

from fastapi import Request, Response

from vereda_server import accounts, models, throttle
from vereda_server.access import COOKIE, Database
from vereda_server.fields import Outgoing


class User(Outgoing):
    id: int
    name: str
    is_admin: bool


def begin_session(
    user: models.User, session: Database, request: Request, response: Response
) -> User:
    _, secret = accounts.issue(session, "session", user)
    session.commit()
    response.set_cookie(
        COOKIE,
        secret,
        max_age=int(accounts.LIFETIMES["session"].total_seconds()),
        httponly=True,
        samesite="lax",
        secure=request.url.scheme == "https",
    )
    throttle.remember_browser(request, response, user)
    return User.model_validate(user)
