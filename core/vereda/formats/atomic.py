"""Files appear whole or not at all."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PARTIAL_SUFFIX = ".partial"


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """A name of its own on the same disk, removed afterwards."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}{PARTIAL_SUFFIX}")
    try:
        yield scratch
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Write to the yielded name, which replaces `path` only if nothing goes wrong."""
    with scratch_beside(path) as partial:
        yield partial
        partial.replace(path)
