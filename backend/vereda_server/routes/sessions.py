from fastapi import APIRouter, Request, Response
from pydantic import Field

from vereda_server import accounts, throttle
from vereda_server.access import COOKIE, Database, Presented, SignedIn
from vereda_server.accounts import Password
from vereda_server.errors import Forbidden, NotSignedIn
from vereda_server.fields import Incoming, Name
from vereda_server.signing_in import User, begin_session

router = APIRouter(tags=["Signing in"])


class SignIn(Incoming):
    name: Name
    password: str = Field(max_length=1000)


class Setup(Incoming):
    token: str = Field(max_length=200, description="From the link that the server printed.")
    name: Name
    password: Password


class PasswordChange(Incoming):
    current: str = Field(max_length=1000)
    password: Password


class PasswordReset(Incoming):
    token: str = Field(max_length=200, description="From the link that an administrator gave.")
    password: Password


@router.post("/setup", status_code=201)
def set_up(body: Setup, session: Database, request: Request, response: Response) -> User:
    """Create the first administrator, and sign in."""
    user = accounts.add_first_administrator(session, body.token, body.name, body.password)
    return begin_session(user, session, request, response)


@router.post("/session")
def sign_in(body: SignIn, session: Database, request: Request, response: Response) -> User:
    """Too many wrong passwords answer 429, for a minute at most."""
    user = throttle.check_password(request, session, body.name, body.password)
    return begin_session(user, session, request, response)


@router.get("/session")
def get_session(user: SignedIn) -> User:
    return User.model_validate(user)


@router.delete("/session", status_code=204)
def sign_out(_: SignedIn, session: Database, request: Request, response: Response) -> None:
    accounts.revoke(session, request.cookies.get(COOKIE, ""))
    session.commit()
    response.delete_cookie(COOKIE)


@router.post("/password", status_code=204)
def change_password(
    body: PasswordChange, asking: Presented, session: Database, request: Request, response: Response
) -> None:
    """Your other sessions end. Your API tokens stay."""
    try:
        user = throttle.check_password(request, session, asking.user.name, body.current)
    except NotSignedIn as error:
        raise Forbidden("That is not your current password.") from error
    accounts.change_password(session, user, body.password, keep=asking)
    session.commit()
    throttle.remember_browser(request, response, user)


@router.post("/password/reset")
def reset_password(
    body: PasswordReset, session: Database, request: Request, response: Response
) -> User:
    """Choose a new password, and sign in. Every other session and API token ends."""
    user = accounts.reset_password(session, body.token, body.password)
    return begin_session(user, session, request, response)
