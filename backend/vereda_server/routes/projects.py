from datetime import datetime

from fastapi import APIRouter

from vereda_server import models
from vereda_server.access import (
    Database,
    Editing,
    Owning,
    Role,
    Seeing,
    SignedIn,
    role_in,
    visible_projects,
)
from vereda_server.database.types import now
from vereda_server.fields import Geometry, Incoming, Name, Outgoing, Prose
from vereda_server.paging import Page, Paging, each
from vereda_server.projects import add_project

router = APIRouter(prefix="/projects", tags=["Projects"])


class Project(Outgoing):
    id: int
    name: str
    description: str
    example: bool
    role: Role
    area: Geometry | None
    created_at: datetime


class ProjectCreate(Incoming):
    name: Name
    description: Prose = ""


class ProjectChange(Incoming):
    name: Name | None = None
    description: Prose | None = None
    area: Geometry | None = None


@router.get("")
def list_projects(user: SignedIn, session: Database, paging: Paging) -> Page[Project]:
    query = visible_projects(user)
    return paging.page(session, query, each(lambda row: _show(row, role_in(session, row, user))))


@router.post("", status_code=201)
def create_project(body: ProjectCreate, user: SignedIn, session: Database) -> Project:
    project = add_project(session, models.Project(**dict(body)), user)
    session.commit()
    return _show(project, "owner")


@router.get("/{project_id}")
def get_project(access: Seeing) -> Project:
    return _show(access.project, access.role)


@router.patch("/{project_id}")
def change_project(body: ProjectChange, access: Editing) -> Project:
    for name, value in body.changes("area").items():
        setattr(access.project, name, value.shape() if isinstance(value, Geometry) else value)
    access.session.commit()
    return _show(access.project, access.role)


@router.delete("/{project_id}", status_code=204)
def delete_project(access: Owning) -> None:
    """It waits in the bin."""
    access.project.deleted_at = now()
    access.session.commit()


def _show(row: models.Project, role: Role) -> Project:
    return Project(
        id=row.id,
        name=row.name,
        description=row.description,
        example=row.example is not None,
        role=role,
        area=None if row.area is None else Geometry.of(row.area),
        created_at=row.created_at,
    )
