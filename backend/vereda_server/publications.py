"""Read-only links. A link's secret is signed, not stored, so a copy of the database holds none."""

import hmac
import re

from sqlalchemy import select
from sqlalchemy.orm import Session

from vereda_server.errors import NotFound
from vereda_server.models import Project, Publication, Result


def secret_of(key: bytes, publication: Publication) -> str:
    facts = f"publication.{publication.id}.{publication.created_at.timestamp():.6f}"
    return f"{publication.id}-{hmac.digest(key, facts.encode(), 'sha256')[:20].hex()}"


def published_page(session: Session, key: bytes, secret: str) -> str:
    """A wrong link, a withdrawn one and one whose map is deleted all get the same answer."""
    if parts := re.fullmatch(r"([0-9]{1,9})-[0-9a-f]{40}", secret):
        found = session.scalar(
            select(Publication)
            .join(Result, Result.id == Publication.result_id)
            .join(Project, Project.id == Publication.project_id)
            .where(Publication.id == int(parts[1]))
            .where(Result.deleted_at.is_(None), Project.deleted_at.is_(None))
        )
        if found is not None and hmac.compare_digest(secret, secret_of(key, found)):
            return found.page
    raise NotFound("Nothing is published at this link. It may have been withdrawn.")
