import pytest
from alembic import command
from sqlalchemy import text

from vereda.errors import VeredaError
from vereda_server.database.connect import connect
from vereda_server.database.migrate import alembic_config, migrate
from vereda_server.models import Base


def test_the_migrations_build_what_the_models_describe(site):
    with site.engine.connect() as connection:
        command.check(alembic_config(connection))  # raises on any difference
        if connection.dialect.name == "postgresql":
            spatial = text("SELECT tablename FROM pg_indexes WHERE indexdef LIKE '%USING gist%'")
            assert {"sample", "scene"} <= set(connection.scalars(spatial))


def test_a_database_from_a_newer_release_is_refused(tmp_path):
    engine = connect(f"sqlite:///{tmp_path / 'newer.sqlite'}")
    migrate(engine)
    with engine.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = 'future'"))
    with pytest.raises(VeredaError, match="newer release"):
        migrate(engine)


def test_sqlite_never_hands_an_id_out_twice(tmp_path):
    """A migration that rebuilds a table loses this, unless it passes `sqlite_autoincrement`."""
    engine = connect(f"sqlite:///{tmp_path / 'new.sqlite'}")
    migrate(engine)
    with engine.connect() as connection:
        counted = text("SELECT name FROM sqlite_master WHERE sql LIKE '%AUTOINCREMENT%'")
        numbered = {one.name for one in Base.metadata.sorted_tables if "created_at" in one.c}
        assert numbered <= set(connection.scalars(counted))
