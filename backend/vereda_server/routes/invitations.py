from collections.abc import Sequence
from datetime import datetime

from fastapi import APIRouter, Request, Response
from pydantic import Field
from sqlalchemy import Select, select

from vereda_server import accounts, invitations, models
from vereda_server.access import Administrator, Database, Owning, Role, SignedIn
from vereda_server.accounts import Password
from vereda_server.addresses import link_to
from vereda_server.errors import Conflict, NotFound
from vereda_server.fields import Id, Incoming, Name, Outgoing
from vereda_server.models import Invitation as Row
from vereda_server.paging import Page, Paging
from vereda_server.signing_in import User, begin_session

router = APIRouter(tags=["Invitations"])


class Invitation(Outgoing):
    id: int
    note: str | None
    inviter: str
    project: str | None
    role: Role | None
    expires_at: datetime


class NewInvitation(Invitation):
    link: str = Field(description="Shown only in this answer. Its last part is the token.")


class InvitationCreate(Incoming):
    note: Name | None = Field(default=None, description="Whom it is for.")
    days: int = Field(default=7, ge=1, le=90)


class ProjectInvitationCreate(InvitationCreate):
    role: Role


class InvitationToken(Incoming):
    token: str = Field(max_length=200, description="The last part of the link.")


class InvitedUser(InvitationToken):
    name: Name
    password: Password


class InvitationOffer(Outgoing):
    inviter: str
    project_id: int | None
    project: str | None
    role: Role | None
    creates_account: bool


@router.get("/admin/invitations")
def list_invitations(_: Administrator, session: Database, paging: Paging) -> Page[Invitation]:
    """Those to the server, and those into any project."""
    return paging.page(session, invitations.pending(), lambda rows: _show(session, rows))


@router.post("/admin/invitations", status_code=201)
def invite_to_server(
    body: InvitationCreate, user: Administrator, session: Database, request: Request
) -> NewInvitation:
    return _invite(session, request, Row(inviter_id=user.id, role=None), body)


@router.delete("/admin/invitations/{invitation_id}", status_code=204)
def withdraw_invitation(invitation_id: Id, _: Administrator, session: Database) -> None:
    _withdraw(session, invitations.pending(), invitation_id)


@router.get("/projects/{project_id}/invitations")
def list_project_invitations(access: Owning, paging: Paging) -> Page[Invitation]:
    query = invitations.pending().filter_by(into_project_id=access.project.id)
    return paging.page(access.session, query, lambda rows: _show(access.session, rows))


@router.post("/projects/{project_id}/invitations", status_code=201)
def invite_to_project(
    body: ProjectInvitationCreate, access: Owning, request: Request
) -> NewInvitation:
    """An administrator's link can also create an account. Another owner's needs one."""
    row = Row(inviter_id=access.user.id, into_project_id=access.project.id, role=body.role)
    return _invite(access.session, request, row, body)


@router.delete("/projects/{project_id}/invitations/{invitation_id}", status_code=204)
def withdraw_project_invitation(invitation_id: Id, access: Owning) -> None:
    own = invitations.pending().filter_by(into_project_id=access.project.id)
    _withdraw(access.session, own, invitation_id)


@router.post("/invitation/offer")
def read_invitation(body: InvitationToken, session: Database) -> InvitationOffer:
    """What a link offers. This does not spend it."""
    offer = invitations.find_offer(session, body.token)
    return InvitationOffer.model_validate(
        {
            "inviter": offer.inviter.name,
            "project_id": offer.invitation.into_project_id,
            "project": offer.project and offer.project.name,
            "role": offer.invitation.role,
            "creates_account": offer.creates_account,
        }
    )


@router.post("/invitation/account", status_code=201)
def register(body: InvitedUser, session: Database, request: Request, response: Response) -> User:
    """Accept an invitation with a new account, and sign in."""
    offer = invitations.find_offer(session, body.token)
    user = invitations.register(session, offer, body.name, body.password)
    return begin_session(user, session, request, response)


@router.post("/invitation/acceptance", status_code=204)
def accept_invitation(body: InvitationToken, user: SignedIn, session: Database) -> None:
    """Join the invitation's project with the account that you have."""
    offer = invitations.find_offer(session, body.token)
    if offer.project is None:
        raise Conflict("This invitation is for a new account, and you have one. Pass it on.")
    invitations.accept(session, offer, user)
    session.commit()


def _invite(session: Database, request: Request, row: Row, body: InvitationCreate) -> NewInvitation:
    row.note = body.note
    secret = invitations.invite(session, row, body.days)
    session.commit()
    link = link_to(request, "invitation", secret)
    return NewInvitation(**dict(_show(session, [row])[0]), link=link)


def _withdraw(session: Database, among: Select[Row], invitation_id: int) -> None:
    if (row := session.scalar(among.where(Row.id == invitation_id))) is None:
        raise NotFound(f"There is no invitation {invitation_id}. It may have been used.")
    session.delete(row)
    session.commit()


def _show(session: Database, rows: Sequence[Row]) -> list[Invitation]:
    inviters = accounts.names_of(session, (row.inviter_id for row in rows))
    wanted = models.Project.id.in_({row.into_project_id for row in rows})
    projects = {one.id: one.name for one in session.scalars(select(models.Project).where(wanted))}
    return [
        Invitation.model_validate(
            vars(row)
            | {
                "inviter": inviters[row.inviter_id],
                "project": projects.get(row.into_project_id or 0),
            }
        )
        for row in rows
    ]
