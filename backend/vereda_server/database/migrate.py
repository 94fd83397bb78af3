"""Bring a database to this release's schema."""

from typing import Any

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine

from vereda.errors import VeredaError
from vereda_server.settings import MIGRATIONS


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def migrate(engine: Engine) -> None:
    """All or nothing, and safe when several processes start at once."""
    with engine.connect() as connection:
        if engine.dialect.name == "sqlite":
            # Altering a table rebuilds it, which would cascade deletes to its children.
            connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            connection.detach()  # so that the pool never lends it out
        else:
            connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('vereda migration'))")
        config = alembic_config(connection)
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        if MigrationContext.configure(connection).get_current_revision() not in {None, *known}:
            raise VeredaError(
                "A newer release of Vereda wrote this database. Upgrade Vereda, or restore the "
                "backup from before the upgrade."
            )
        command.upgrade(config, "head")
        connection.commit()


def is_ours(dialect: str, item: Any, name: str | None, kind: str, *_: Any) -> bool:
    """Which objects Alembic compares: not PostGIS's own table, nor its indexes on SQLite."""
    spatial_index = kind == "index" and str(name).endswith("_gist")
    return name != "spatial_ref_sys" and not (spatial_index and dialect == "sqlite")
