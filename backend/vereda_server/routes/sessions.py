from fastapi import APIRouter, Request, Response
from pydantic import Field

from vereda_server import accounts, models
from vereda_server.access import COOKIE, Database, SignedIn
from vereda_server.fields import Incoming, Name, Outgoing

router = APIRouter(tags=["Signing in"])


class User(Outgoing):
    id: int
    name: str
    is_admin: bool


class SignIn(Incoming):
    name: Name
    password: str = Field(max_length=1000)


class Setup(Incoming):
    token: str = Field(max_length=200, description="From the link that the server printed.")
    name: Name
    password: str = Field(min_length=8, max_length=1000)


@router.post("/setup", status_code=201)
def set_up(body: Setup, session: Database, request: Request, response: Response) -> User:
    """Create the first administrator, and sign in."""
    user = accounts.add_first_administrator(session, body.token, body.name, body.password)
    return _begin(user, session, request, response)


@router.post("/session")
def sign_in(body: SignIn, session: Database, request: Request, response: Response) -> User:
    user = accounts.check_password(session, body.name, body.password)
    return _begin(user, session, request, response)


@router.get("/session")
def get_session(user: SignedIn) -> User:
    return User.model_validate(user)


@router.delete("/session", status_code=204)
def sign_out(_: SignedIn, session: Database, request: Request, response: Response) -> None:
    accounts.revoke(session, request.cookies.get(COOKIE, ""))
    session.commit()
    response.delete_cookie(COOKIE)


def _begin(user: models.User, session: Database, request: Request, response: Response) -> User:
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
    return User.model_validate(user)
