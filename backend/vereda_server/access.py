"""Who is asking, and what they may do in a project. Routes get that here and nowhere else."""

from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, replace
from typing import Annotated, Literal, TypeVar, cast

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from vereda_server import accounts
from vereda_server.errors import Forbidden, NotFound, NotSignedIn
from vereda_server.fields import Id
from vereda_server.models import Credential, Member, Project, User
from vereda_server.models.base import Binnable, InProject
from vereda_server.site import ProjectFiles, Site

Role = Literal["owner", "editor", "labeller", "viewer"]
Right = Literal["see", "read", "edit", "own"]
Row = TypeVar("Row", bound=InProject)

COOKIE = "vereda_session"
_ROLES_WITH: dict[Right, tuple[Role, ...]] = {
    "see": ("owner", "editor", "viewer", "labeller"),  # the project, its legend and its imagery
    "read": ("owner", "editor", "viewer"),  # samples, jobs and results
    "edit": ("owner", "editor"),
    "own": ("owner",),
}


async def _site(request: Request) -> Site:
    return cast(Site, request.app.state.site)


TheSite = Annotated[Site, Depends(_site)]


async def _session(site: TheSite) -> AsyncIterator[Session]:
    with site.session() as session:
        yield session


Database = Annotated[Session, Depends(_session, scope="function")]
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def presented(request: Request, session: Database, bearer: Bearer) -> Credential:
    """The valid token or session that came with the request."""
    credential = None
    if bearer is not None:
        credential = accounts.find_credential(session, "token", bearer.credentials)
    elif secret := request.cookies.get(COOKIE):
        # Another site's page can make the browser send the cookie, but not this header.
        if request.method not in ("GET", "HEAD") and "x-requested-with" not in request.headers:
            raise Forbidden("A request signed in by cookie needs the X-Requested-With header.")
        credential = accounts.find_credential(session, "session", secret)
    if credential is None:
        raise NotSignedIn("Sign in, or send a valid API token as 'Authorization: Bearer TOKEN'.")
    return credential


def identify(request: Request, session: Database, bearer: Bearer) -> User:
    return presented(request, session, bearer).user


Presented = Annotated[Credential, Depends(presented)]
SignedIn = Annotated[User, Depends(identify)]


async def _administrator(user: SignedIn) -> User:
    if not user.is_admin:
        raise Forbidden("Only an administrator of this server may do that.")
    return user


Administrator = Annotated[User, Depends(_administrator)]


@dataclass(frozen=True)
class Access:
    """A project, opened by a user whose right to it has been checked."""

    site: Site
    session: Session
    user: User
    project: Project
    role: Role
    credential_id: int | None = None
    """The session or token that asked. What is signed for it ends with it."""

    @property
    def files(self) -> ProjectFiles:
        return self.site.files(self.project.id)

    def require(self, right: Right) -> None:
        if self.role not in _ROLES_WITH[right]:
            raise Forbidden(
                f"Your role in this project is {self.role}, and this needs the role "
                f"{' or '.join(_ROLES_WITH[right])}."
            )

    def all(self, model: type[Row]) -> Select[Row]:
        return in_project(model, self.project.id)

    def get(self, model: type[Row], row_id: int) -> Row:
        found = self.session.scalar(self.all(model).where(model.id == row_id))
        if found is None:
            raise NotFound(f"This project has no {model.__tablename__.replace('_', ' ')} {row_id}.")
        return found


def in_project(model: type[Row], project_id: int) -> Select[Row]:
    """The project's rows that are not deleted."""
    rows = select(model).where(model.project_id == project_id)
    return rows.where(model.deleted_at.is_(None)) if issubclass(model, Binnable) else rows


def visible_projects(user: User) -> Select[Project]:
    projects = select(Project).where(Project.deleted_at.is_(None))
    joined = Project.id.in_(select(Member.project_id).where(Member.user_id == user.id))
    return projects if user.is_admin else projects.where(joined | Project.example.is_not(None))


def binned_projects(user: User) -> Select[Project]:
    """Those that the user may restore."""
    projects = select(Project).where(Project.deleted_at.is_not(None))
    owned = select(Member.project_id).filter_by(user_id=user.id, role="owner")
    return projects if user.is_admin else projects.where(Project.id.in_(owned))


def role_in(session: Session, project: Project, user: User) -> Role:
    """For a project that the user can see. Administrators own them all."""
    if user.is_admin:
        return "owner"
    role = session.scalar(select(Member.role).filter_by(project_id=project.id, user_id=user.id))
    return cast(Role, role or "viewer")


def open_project(site: Site, session: Session, user: User, project_id: int, right: Right) -> Access:
    project = session.scalar(visible_projects(user).where(Project.id == project_id))
    if project is None:
        raise NotFound(f"You have no project {project_id}.")
    access = Access(site, session, user, project, role_in(session, project, user))
    access.require(right)
    return access


def _needing(right: Right) -> Callable[..., Access]:
    def check(
        project_id: Id, request: Request, site: TheSite, session: Database, bearer: Bearer
    ) -> Access:
        credential = presented(request, session, bearer)
        access = open_project(site, session, credential.user, project_id, right)
        session.commit()  # a request that now waits must not hold a connection
        return replace(access, credential_id=credential.id)

    return check


Seeing = Annotated[Access, Depends(_needing("see"))]
Reading = Annotated[Access, Depends(_needing("read"))]
Editing = Annotated[Access, Depends(_needing("edit"))]
Owning = Annotated[Access, Depends(_needing("own"))]
