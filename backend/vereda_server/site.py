"""One installation: the database, files and queue that its API and workers share."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sqlalchemy.orm import sessionmaker

from vereda.engine.store import Store
from vereda.formats.atomic import scratch_beside
from vereda_server.counters import Counters
from vereda_server.database.connect import connect
from vereda_server.jobs.broker import Broker
from vereda_server.settings import Settings


@dataclass(frozen=True)
class ProjectFiles:
    """A project's folder. Nothing is shared between projects, whatever its key."""

    folder: Path

    @property
    def scenes(self) -> Path:
        return self.folder / "scenes"

    @property
    def scratch(self) -> Path:
        """The sweeper removes whatever has lain here for a day."""
        return self.folder / "scratch"

    def upload(self, upload_id: int) -> Path:
        return self.folder / "uploads" / str(upload_id)

    def scene(self, digest: str) -> Path:
        return self.scenes / f"{digest}.tif"

    def archive(self, job_id: int) -> Path:
        return self.scratch / f"archive-{job_id}.zip"

    def report(self, job_id: int, suffix: str) -> Path:
        return self.scratch / f"report-{job_id}.{suffix}"

    def objects(self, job_id: int) -> Path:
        return self.scratch / f"objects-{job_id}.gpkg"

    def reports_and_objects(self) -> list[Path]:
        return [*self.scratch.glob("report-*"), *self.scratch.glob("objects-*")]

    def parts(self, job_id: int) -> Path:
        """Where the parts of a split job leave their work."""
        return self.scratch / f"job-{job_id}"

    def store(self, read_only: bool = False) -> Store:
        return Store(self.folder / "store", read_only)


class Site:
    def __init__(self, settings: Settings) -> None:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.settings = settings
        self.engine = connect(settings.database)
        self.session = sessionmaker(self.engine, expire_on_commit=False)
        self.counters = Counters(self.engine)

    @cached_property
    def broker(self) -> Broker:
        return Broker(self.settings.broker)

    @cached_property
    def signing_key(self) -> bytes:
        path = self.settings.data_dir / "signing.key"
        with scratch_beside(path) as fresh, suppress(FileExistsError):
            fresh.touch(mode=0o600)
            fresh.write_bytes(secrets.token_bytes(32))
            path.hardlink_to(fresh)  # the first process to start wins
        return path.read_bytes()

    def files(self, project_id: int) -> ProjectFiles:
        return ProjectFiles(self.settings.data_dir / "projects" / str(project_id))
