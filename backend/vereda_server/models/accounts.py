from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from vereda_server.models.base import Base, Record


class User(Record):
    __tablename__ = "account"

    name: Mapped[str]
    name_key: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str | None]
    is_admin: Mapped[bool] = mapped_column(default=False)
    disabled: Mapped[bool] = mapped_column(default=False)


class Credential(Record):
    """A browser session, an API token, or a set-up or reset link. Only its hash is kept."""

    __tablename__ = "credential"

    user_id: Mapped[int | None] = mapped_column(
        ForeignKey("account.id", ondelete="CASCADE"), index=True
    )
    kind: Mapped[str]
    name: Mapped[str]
    secret_hash: Mapped[str] = mapped_column(unique=True)
    expires_at: Mapped[datetime]
    user: Mapped[User] = relationship(lazy="joined")


class Invitation(Record):
    """A link that works once. Only its secret's hash is kept."""

    __tablename__ = "invitation"

    inviter_id: Mapped[int] = mapped_column(ForeignKey("account.id", ondelete="CASCADE"))
    into_project_id: Mapped[int | None] = mapped_column(
        ForeignKey("project.id", ondelete="CASCADE")
    )
    role: Mapped[str | None]
    note: Mapped[str | None]
    secret_hash: Mapped[str] = mapped_column(unique=True)
    expires_at: Mapped[datetime]


class PasswordAttempt(Record):
    """A recent password check that failed, or is under way."""

    __tablename__ = "password_attempt"

    name_hash: Mapped[str]
    """Hashed, because people type their password into the name's field."""
    source: Mapped[str]


class Quotas(Base):
    """The server's one row of limits. None is no limit."""

    __tablename__ = "quotas"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    project_gb: Mapped[float | None]
    projects_per_user: Mapped[int | None]
    jobs_per_user: Mapped[int | None]
