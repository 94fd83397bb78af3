"""Unpack zip and tar archives into a folder, and nowhere else."""

import gzip
import io
import lzma
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from tempfile import mkdtemp
from typing import IO, Any

from vereda.errors import LimitExceeded, UnreadableFile

MAX_FILES = 10_000
MAX_UNPACKED_BYTES = 100 * 10**9
MAX_EXPANSION = 200
"""How many times its own size an archive may unpack to, once past `ALWAYS_ALLOWED_BYTES`."""
ALWAYS_ALLOWED_BYTES = 10**9
MAX_NESTING = 2

_TARS = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.bz", ".tbz2", ".tar.xz")
_MAX_INDEX_BYTES = 16 * 2**20
_DAMAGE = (
    zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError,
    UnicodeError, RecursionError,
)  # fmt: skip
Member = tuple[str, int, IO[bytes] | gzip.GzipFile | None]
"""A name, the size that the archive declares, and the content unless it is a folder."""


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith((".zip", ".kmz", ".gz", *_TARS)) and not path.is_dir()


def unpack(paths: Sequence[Path], folder: Path) -> list[Path]:
    """The paths, with each archive replaced by its files, which are written under `folder`."""
    packed = sum(path.stat().st_size for path in paths if is_archive(path) and path.exists())
    allowed = min(MAX_UNPACKED_BYTES, max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * packed))
    return _Unpacker(folder, allowed).expand(paths, 0)


def is_clutter(path: Path) -> bool:
    """Whether this is one of the files that macOS and Windows leave in folders."""
    name = path.name.lower()
    return "__MACOSX" in path.parts or name.startswith("._") or name in (".ds_store", "thumbs.db")


@dataclass
class _Unpacker:
    folder: Path
    allowed_bytes: int
    written_bytes: int = 0
    members: int = 0

    def expand(self, paths: Sequence[Path], depth: int) -> list[Path]:
        found = []
        for path in paths:
            if not is_archive(path):
                found.append(path)
            elif depth == MAX_NESTING:
                raise LimitExceeded(
                    f"{path.name} lies inside {MAX_NESTING} other archives. Unpack it first."
                )
            else:
                found += self.expand(self._extract(path), depth + 1)
        return found

    def _extract(self, archive: Path) -> list[Path]:
        if not archive.is_file():
            raise UnreadableFile(f"There is no file {archive}.")
        self.folder.mkdir(parents=True, exist_ok=True)
        root, files = Path(mkdtemp(dir=self.folder)), []
        try:
            for name, size, content in self._members(archive):
                self.members += 1
                self._check(archive, more_bytes=size)
                target = root / _inner_path(name, archive)
                if content is not None and not is_clutter(target):
                    self._write(content, target, archive)
                    files.append(target)
        except _DAMAGE as error:
            raise UnreadableFile(
                f"{archive.name} is damaged or cut short. Download or pack it again."
            ) from error
        except (FileExistsError, NotADirectoryError) as error:
            raise UnreadableFile(
                f"{archive.name} holds two files of the same name. Pack it again."
            ) from error
        return files

    def _write(self, content: IO[bytes] | gzip.GzipFile, target: Path, archive: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        with content, target.open("xb") as file:
            while chunk := content.read(2**20):
                self.written_bytes += len(chunk)
                self._check(archive)
                file.write(chunk)

    def _check(self, archive: Path, more_files: int = 0, more_bytes: int = 0) -> None:
        if self.members + more_files > MAX_FILES:
            raise _too_many(archive.name)
        if self.written_bytes + more_bytes > self.allowed_bytes:
            raise LimitExceeded(
                f"{archive.name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**9} "
                f"GB, or to more than {MAX_EXPANSION} times its size. Send its files unpacked."
            )

    def _members(self, archive: Path) -> Iterator[Member]:
        name = archive.name.lower()
        if name.endswith((".zip", ".kmz")):
            with _BoundedReads(archive) as file, zipfile.ZipFile(file) as zipped:
                entries = zipped.infolist()
                self._check(archive, len(entries), sum(entry.file_size for entry in entries))
                yield from (_zip_member(zipped, entry, archive) for entry in entries)
        elif name.endswith(_TARS):
            with tarfile.open(archive, tarinfo=_BoundedHeader) as tar:
                for member in tar:
                    if not (member.isfile() or member.isdir()):
                        raise _link(member.name, archive)
                    yield member.name, member.size, tar.extractfile(member)
        else:
            yield archive.stem, 0, gzip.GzipFile(archive)


def _zip_member(zipped: zipfile.ZipFile, entry: zipfile.ZipInfo, archive: Path) -> Member:
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise _link(entry.filename, archive)
    # Python unpacks the other methods without a bound on memory.
    if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableFile(
            f"{archive.name} has a password or an unusual compression. Send its files unpacked."
        )
    is_folder = entry.filename.endswith(("/", "\\"))
    return entry.filename, entry.file_size, None if is_folder else zipped.open(entry)


def _inner_path(name: str, archive: Path) -> Path:
    inner = PureWindowsPath(name)  # understands both kinds of slash, and drive letters
    if inner.anchor or ".." in inner.parts or ":" in name:
        raise UnreadableFile(
            f"{archive.name} holds '{name[:100]}', which points outside the archive. "
            "Pack it again from inside its folder."
        )
    if len(name) > 1000 or any(len(part.encode()) > 255 for part in inner.parts):
        raise LimitExceeded(f"{archive.name} holds a file whose name is too long. Rename it.")
    return Path(*inner.parts)


def _link(name: str, archive: Path) -> UnreadableFile:
    return UnreadableFile(
        f"{archive.name} holds '{name[:100]}', which is a link or a device. Pack only plain files."
    )


def _too_many(name: str) -> LimitExceeded:
    return LimitExceeded(f"{name} is past the limit of {MAX_FILES:,} files. Split it.")


class _BoundedReads(io.FileIO):
    """A zip's index is read whole, so its size is checked before its entries can be counted."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > _MAX_INDEX_BYTES:
            raise _too_many(Path(str(self.name)).name)
        return super().read(size)


class _BoundedHeader(tarfile.TarInfo):
    """Long names and attributes are read whole too."""

    def _proc_member(self, tar: tarfile.TarFile) -> Any:
        if not self.isreg() and self.size > 2**16:
            raise tarfile.TarError("oversized header")
        return super()._proc_member(tar)  # type: ignore[misc]
