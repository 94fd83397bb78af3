"""Progress, notes and tables in a terminal."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from vereda.cli.options import without_layer
from vereda.errors import VeredaError
from vereda.progress import progress_bar

if TYPE_CHECKING:
    from vereda.engine import Context
    from vereda.engine.values import Cell


@contextmanager
def working() -> Iterator["Context"]:
    """A context that shows a progress bar, if someone is watching."""
    from vereda.engine import Context

    with progress_bar(sys.stderr.isatty()) as report:
        yield Context(report=report)


def print_notes(notes: Iterable[str]) -> None:
    for note in dict.fromkeys(notes):
        typer.echo(f"Note: {note}", err=True)


def print_rows(rows: Sequence[Sequence["Cell"]]) -> None:
    texts = [
        ["-" if c is None else f"{c:.3f}" if isinstance(c, float) else str(c) for c in row]
        for row in rows
    ]
    widths = [
        max(len(row[i]) for row in texts if i < len(row)) for i in range(max(map(len, texts)))
    ]
    for first, *rest in texts:
        cells = (cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=False))
        typer.echo("  ".join([first.ljust(widths[0]), *cells]))


def refuse_overwriting(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """None is an option that was not given."""
    read, written = [without_layer(path) for path in inputs if path], set[Path]()
    for output in filter(None, outputs):
        if output.resolve() in written:
            raise VeredaError(f"Two outputs would be written to {output}. Give one another name.")
        written.add(output.resolve())
        if output.is_dir():
            raise VeredaError(f"{output} is a folder. Give a file name for the output.")
        if output.exists() and any(path.exists() and output.samefile(path) for path in read):
            raise VeredaError(f"{output} is one of the inputs. Give the output another name.")
