from typing import Any

from sqlalchemy import Engine, create_engine, event, make_url
from sqlalchemy.orm import Session


def connect(address: str) -> Engine:
    url = make_url(address)
    if url.get_backend_name() != "sqlite":
        # The ping replaces connections that a restart of the database has broken.
        return create_engine(
            url.set(drivername="postgresql+psycopg"), pool_pre_ping=True, max_overflow=20
        )
    engine = create_engine(url, connect_args={"timeout": 60}, pool_size=10, max_overflow=50)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.execute("PRAGMA journal_mode=WAL")  # readers and the writer never block
        connection.execute("PRAGMA foreign_keys=ON")

    return engine


def begin_snapshot(session: Session) -> None:
    """From here on, a fresh session reads the database as it was at one moment."""
    on_sqlite = session.get_bind().dialect.name == "sqlite"
    begin = "BEGIN" if on_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
    session.connection().exec_driver_sql(begin)
