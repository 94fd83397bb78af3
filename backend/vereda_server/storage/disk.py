"""Measure and remove files that another process may remove first."""

import os
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from vereda_server.database.types import now

KEEP_RECENT = timedelta(minutes=5)
"""A newer file may be about to be used: by a job that has no row yet, or by a download."""


def bytes_in(folder: Path) -> int:
    files = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return sum(map(size_of, files))


def size_of(path: Path) -> int:
    with suppress(FileNotFoundError):
        return path.lstat().st_size
    return 0


def idle(path: Path, span: timedelta) -> bool:
    with suppress(FileNotFoundError):
        return path.stat().st_mtime < (now() - span).timestamp()
    return True


def remove(path: Path) -> int:
    """Returns the bytes that this freed."""
    size = size_of(path)
    path.unlink(missing_ok=True)
    return size
