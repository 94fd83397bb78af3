from datetime import datetime

from fastapi import APIRouter

from vereda_server import models
from vereda_server.access import Database, Editing, Reading, SignedIn, binned_projects
from vereda_server.errors import NotFound
from vereda_server.fields import Id, Outgoing
from vereda_server.paging import Page, Paging, each, whole_page
from vereda_server.storage import bin as project_bin
from vereda_server.storage.bin import BinItem, BinKind

router = APIRouter(tags=["Bin"])


class BinnedProject(Outgoing):
    id: int
    name: str
    deleted_at: datetime


@router.get("/projects/{project_id}/bin")
def list_bin(access: Reading) -> Page[BinItem]:
    """Deleted samples, scenes, results, reference samples and procedures, newest first."""
    return whole_page(project_bin.list_bin(access))


@router.post("/projects/{project_id}/bin/{kind}/{item_id}/restore", status_code=204)
def restore_from_bin(kind: BinKind, item_id: Id, access: Editing) -> None:
    project_bin.restore(access, kind, item_id)


@router.get("/bin/projects")
def list_binned_projects(user: SignedIn, session: Database, paging: Paging) -> Page[BinnedProject]:
    """The deleted projects that you own."""
    return paging.page(session, binned_projects(user), each(BinnedProject.model_validate))


@router.post("/bin/projects/{project_id}/restore", status_code=204)
def restore_project(project_id: Id, user: SignedIn, session: Database) -> None:
    project = session.scalar(binned_projects(user).where(models.Project.id == project_id))
    if project is None:
        raise NotFound(f"Your bin holds no project {project_id}.")
    project.deleted_at = None
    session.commit()
