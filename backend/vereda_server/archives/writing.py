"""Write a project to an archive, row by row and file by file."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import shapely
from sqlalchemy import ColumnElement, Table, select
from sqlalchemy.orm import Session, aliased

from vereda.engine import Context
from vereda.errors import LimitExceeded
from vereda.formats.archives import MAX_FILES, MAX_UNPACKED_BYTES
from vereda.formats.atomic import atomic
from vereda_server import accounts
from vereda_server.archives import contents
from vereda_server.database.connect import begin_snapshot
from vereda_server.fields import Geometry
from vereda_server.models import Project, Result, Sample
from vereda_server.site import ProjectFiles, Site
from vereda_server.storage.references import needed_keys

_CHUNK_BYTES = 8 << 20


def write_archive(site: Site, project_id: int, path: Path, context: Context) -> None:
    with atomic(path) as partial, ZipFile(partial, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        with site.session() as session:
            begin_snapshot(session)  # people may go on drawing
            _write_rows(archive, session, project_id, context.stage(0, 0.2, "Writing the records"))
            keys = needed_keys(session, project_id)
        _write_files(archive, site.files(project_id), keys, context.stage(0.2, 1, "Packing files"))


def _write_rows(archive: ZipFile, session: Session, project_id: int, context: Context) -> None:
    counts, authors = dict.fromkeys(contents.CARRIED, 0), set[int | None]()
    for done, table in enumerate(contents.tables()):
        by = [
            one.name for one in contents.columns_of(table) if contents.points_to(one) == "account"
        ]
        with archive.open(contents.rows_file(table), "w", force_zip64=True) as file:
            for row in _rows(session, table, project_id):
                context.progress(done / len(counts))
                line = json.dumps(row, default=_plain, ensure_ascii=False).encode() + b"\n"
                counts[table.name] += 1
                if len(line) > contents.MAX_ROW_BYTES or sum(counts.values()) > contents.MAX_ROWS:
                    raise _too_large()
                file.write(line)
                authors.update(row[name] for name in by)
    project = session.get_one(Project, project_id)
    manifest = contents.Manifest(
        format="vereda-project",
        version=contents.FORMAT_VERSION,
        release=version("vereda"),
        name=project.name,
        description=project.description,
        area=None if project.area is None else Geometry.of(project.area),
        revision=project.revision,
        authors=accounts.names_of(session, authors),
        rows=counts,
    )
    archive.writestr(contents.MANIFEST, manifest.model_dump_json(indent=1))


def _rows(session: Session, table: Table, project_id: int) -> Iterator[dict[str, Any]]:
    query = select(*contents.columns_of(table)).where(_belongs(table, project_id))
    ordered = query.order_by(*table.primary_key).execution_options(yield_per=100)
    return (row._asdict() for row in session.execute(ordered))


def _belongs(table: Table, project_id: int) -> ColumnElement[bool]:
    """A preview travels only if a lasting result is about it, and a job only with its results."""
    child = aliased(Result)
    assessed = select(child.parent_id).where(child.project_id == project_id, ~child.live)
    lasting = (Result.project_id == project_id) & (~Result.live | Result.id.in_(assessed))
    match table.name:
        case "result":
            return lasting
        case "job":
            return table.c.id.in_(select(Result.job_id).where(lasting))
        case "sample_revision":
            return table.c.sample_id.in_(select(Sample.id).filter_by(project_id=project_id))
    return table.c.project_id == project_id


def _plain(value: Any) -> Any:
    return value.isoformat() if isinstance(value, date) else shapely.geometry.mapping(value)


def _write_files(archive: ZipFile, files: ProjectFiles, keys: set[str], context: Context) -> None:
    entries = []
    for path in sorted(files.folder.glob("*/*")):
        name = path.relative_to(files.folder).as_posix()
        if contents.STORED_FILE.fullmatch(name) and path.stem in keys:
            with suppress(FileNotFoundError):  # it was a preview's, and has just expired
                entries.append(ZipInfo.from_file(path, name, strict_timestamps=False))
    listed = [*entries, *archive.infolist()]
    done, total = 0, sum(entry.file_size for entry in listed)
    if len(listed) > MAX_FILES or total > MAX_UNPACKED_BYTES:
        raise _too_large()
    for entry in entries:  # stored as they are, since the large ones are already compressed
        with (
            suppress(FileNotFoundError),
            (files.folder / entry.filename).open("rb") as source,
            archive.open(entry, "w", force_zip64=True) as target,
        ):
            while chunk := source.read(_CHUNK_BYTES):
                done += target.write(chunk)
                context.progress(done / total)


def _too_large() -> LimitExceeded:
    return LimitExceeded(
        f"An archive may hold {contents.MAX_ROWS:,} records of {contents.MAX_ROW_BYTES // 10**6} "
        f"MB each, and {MAX_FILES:,} files of {MAX_UNPACKED_BYTES // 10**9} GB in all. Delete what "
        "you can spare and have the bin emptied, or move the whole server by its backup."
    )
