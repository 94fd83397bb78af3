"""The documented scripts restore a running server's backup, and a migration keeps its data."""

import shutil
import subprocess
from contextlib import contextmanager

import httpx2
import pytest
from sqlalchemy import inspect

from scripts.stored_project import NAME
from tests.support import servers
from tests.support.data import REPOSITORY
from tests.support.documents import blocks, shell
from tests.support.programs import eventually, free_port, require
from vereda.client import Client
from vereda.errors import VeredaError
from vereda_server.database import migrate as migrations
from vereda_server.database.connect import connect

SCRIPTS = blocks("keeping-data.md", "sh")
MAKE, CHECK = SCRIPTS[-1].replace("scripts/", f"'{REPOSITORY}'/scripts/").splitlines()
LATER_REVISION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "later", {head!r}


def upgrade():
    # SQLite rebuilds these tables, which others point to.
    for table in ("project", "sample_set", "sample"):
        with op.batch_alter_table(table, table_kwargs={{"sqlite_autoincrement": True}}) as batch:
            batch.add_column(sa.Column("added", sa.Integer))
            batch.alter_column("created_at", nullable=True)
    {ending}
"""


@pytest.fixture(params=["sqlite", "postgis"])
def new_database(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return request.getfixturevalue("new_postgis_database") if request.param == "postgis" else str


@contextmanager
def restarted(data, database):
    port, log = free_port(), data.with_suffix(".log")
    command = [*servers.VEREDA, "serve", "--data", data, "--port", port]
    with servers.running(command, log, {"VEREDA_DATABASE_URL": database}) as process:
        eventually(lambda: process.poll() is not None or "Vereda is at" in log.read_text())
        assert process.poll() is None, log.read_text()
        yield f"http://127.0.0.1:{port}"


def test_a_restored_server_holds_all_and_goes_on(new_database, tmp_path):
    database, given = new_database(), {"BACKUP": tmp_path / "backup"}
    require("pg_dump" if database else "sqlite3")
    back_up, restore = SCRIPTS[2:4] if database else SCRIPTS[:2]
    with servers.vereda_server(tmp_path, environment={"VEREDA_DATABASE_URL": database}) as old:
        shell(MAKE, URL=old.url, TOKEN=old.token)
        (project,) = Client(old.url, old.token).projects()
        link = project.results("map")[-1].publish().removeprefix(old.url)
        shell(back_up, DATA=old.data, VEREDA_DATABASE_URL=database, **given)
    shutil.rmtree(old.data)

    database = new_database()
    shell(restore, DATA=tmp_path / "restored", VEREDA_DATABASE_URL=database, **given)
    with restarted(tmp_path / "restored", database) as url:
        shell(CHECK, URL=url, TOKEN=old.token)
        assert httpx2.get(url + link).is_success
        (project,) = Client(url, old.token).projects()
        assert project.name == NAME
        project.classify(project.scenes()[0], "mlc")
        with pytest.raises(subprocess.CalledProcessError):  # the check does notice a change
            shell(CHECK, URL=url, TOKEN=old.token)


def test_a_later_migration_keeps_the_stored_project(new_database, tmp_path, monkeypatch):
    database = new_database()
    with servers.vereda_server(tmp_path, environment={"VEREDA_DATABASE_URL": database}) as old:
        shell(MAKE, URL=old.url, TOKEN=old.token)
    engine = connect(database or f"sqlite:///{old.data / 'vereda.sqlite'}")
    with engine.connect() as connection:
        head = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    later = shutil.copytree(migrations.MIGRATIONS, tmp_path / "later")

    def upgrade(ending):
        (later / "versions/later.py").write_text(LATER_REVISION.format(head=head, ending=ending))
        with monkeypatch.context() as patched:
            patched.setattr(migrations, "MIGRATIONS", later)
            migrations.migrate(engine)

    def has_column():
        return "added" in [column["name"] for column in inspect(engine).get_columns("project")]

    with pytest.raises(ZeroDivisionError):
        upgrade("1 / 0")
    assert not has_column()
    upgrade("pass")
    assert has_column()
    with pytest.raises(VeredaError, match="newer release"):
        migrations.migrate(engine)

    with engine.begin() as connection:  # so that this release stands in for the later one
        connection.exec_driver_sql(f"UPDATE alembic_version SET version_num = '{head}'")
    engine.dispose()
    with restarted(old.data, database) as url:
        shell(CHECK, URL=url, TOKEN=old.token)
