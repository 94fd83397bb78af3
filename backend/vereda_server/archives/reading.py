"""Check an unpacked archive's records, and make them ready for this server's tables."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from sqlalchemy import JSON, Table

from vereda.errors import LimitExceeded, UnreadableFile, VeredaError, explain
from vereda.formats.archives import unpack
from vereda_server.archives import contents
from vereda_server.archives.renumbering import Renumbering
from vereda_server.database import types
from vereda_server.fields import Id
from vereda_server.samples.rows import located


class _Numbered(BaseModel):
    id: Id


@contextmanager
def refusing(part: str) -> Iterator[None]:
    """Damage surfaces as any of a dozen types, from the parsers and from the checks."""
    try:
        yield
    except LimitExceeded:
        raise
    except (VeredaError, ValueError, LookupError, TypeError, ArithmeticError) as error:
        reason = explain(error.errors()) if isinstance(error, ValidationError) else str(error)
        raise UnreadableFile(
            f"The archive is damaged at {part}: {reason[:300].rstrip('.')}. "
            "Export the project again."
        ) from error


class Archive:
    def __init__(self, path: Path, scratch: Path) -> None:
        if path.suffix.lower() != ".zip":
            path = path.rename(path.with_name(f"{path.name}.zip"))
        found = unpack([path], scratch)
        # It may have been unpacked and packed again, within a folder.
        manifests = [one for one in found if one.name == contents.MANIFEST]
        if len(manifests) != 1:
            raise UnreadableFile(
                f"{path.name} is not a project's archive. Choose the file that an export wrote."
            )
        self.folder = manifests[0].parent
        self.manifest = _manifest(manifests[0])
        names = (one.relative_to(self.folder).as_posix() for one in self.folder.glob("*/*"))
        self.stored = sorted(filter(contents.STORED_FILE.fullmatch, names))
        """Its scenes and results, by their paths in a project's folder. Nothing else is read."""

    def ids(self, table: Table) -> list[int]:
        found = [0]
        for place, line in self._lines(table):
            with refusing(place):
                found.append(_Numbered.model_validate_json(line).id)
                if found[-1] <= found[-2]:
                    raise ValueError("the ids must ascend")
        return found[1:]

    def rows(self, table: Table, ids: Renumbering) -> Iterator[dict[str, Any]]:
        model, columns = contents.row_model(table), contents.columns_of(table)
        documents = {one.name for one in columns if isinstance(one.type, JSON)}
        shapes = [one.name for one in columns if isinstance(one.type, types.Geometry)]
        for place, line in self._lines(table):
            with refusing(place):
                checked = model.model_validate_json(line)
                row = dict(checked)
                if documents:
                    row |= checked.model_dump(mode="json", include=documents)
                    json.dumps([row[name] for name in documents], allow_nan=False)
                row |= {name: row[name].shape() for name in shapes}
                if "west" in table.c:
                    row |= located(row["geometry"])
                change = row.get("revision" if table.name == "sample_set" else "changed_in", 0)
                if change > self.manifest.revision:
                    raise ValueError("it is newer than its project")
                ids.row(table, row)
            yield row

    def _lines(self, table: Table) -> Iterator[tuple[str, bytes]]:
        name, number = contents.rows_file(table), 0
        expected = self.manifest.rows.get(table.name, 0)
        if (path := self.folder / name).is_file():
            with path.open("rb") as file:
                while number <= expected and (line := file.readline(contents.MAX_ROW_BYTES + 1)):
                    number += 1
                    if len(line) > contents.MAX_ROW_BYTES:
                        raise _too_long(f"Line {number:,} of {name}")
                    yield f"line {number:,} of {name}", line
        with refusing(name):
            if number != expected:
                raise ValueError(f"it should have {expected:,} records")


def read_json(path: Path) -> bytes:
    if path.stat().st_size > contents.MAX_ROW_BYTES:
        raise _too_long(path.name)
    return path.read_bytes()


def _manifest(path: Path) -> contents.Manifest:
    text = read_json(path)
    with refusing(path.name):
        written = contents.Format.model_validate_json(text)
    if written.version > contents.FORMAT_VERSION:
        raise UnreadableFile(
            f"Vereda {written.release} wrote this archive in format {written.version}, and this "
            f"server's Vereda {version('vereda')} reads up to format {contents.FORMAT_VERSION}. "
            "Upgrade the server."
        )
    with refusing(path.name):
        manifest = contents.Manifest.model_validate_json(text)
        if manifest.area is not None:
            manifest.area.shape()
        if unknown := manifest.rows.keys() - set(contents.CARRIED):
            raise ValueError(f"it has a table that this release does not know, {min(unknown)}")
    if sum(manifest.rows.values()) > contents.MAX_ROWS:
        raise LimitExceeded(f"The archive is past the limit of {contents.MAX_ROWS:,} records.")
    return manifest


def _too_long(what: str) -> LimitExceeded:
    return LimitExceeded(f"{what} is past the limit of {contents.MAX_ROW_BYTES // 10**6} MB.")
