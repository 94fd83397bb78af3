"""The `vereda` command. Each command imports what it needs when it runs, so that all start fast."""

import gc
import os
import sys
from collections.abc import Callable

import typer

from vereda.cli import (
    apply,
    assess,
    classify,
    design,
    image_files,
    objects,
    recipes,
    report,
    sample_files,
    templates,
)
from vereda.errors import VeredaError

_COMMANDS: dict[str, Callable[..., None]] = {
    "classify": classify.classify,
    "apply": apply.apply,
    "design": design.design,
    "assess": assess.assess,
    "objects": objects.objects,
    "run": recipes.run,
    "report": report.report,
    "template": templates.template,
    "templates": templates.templates,
    "image": image_files.image,
    "samples": sample_files.samples,
    "operations": recipes.operations,
}


def main() -> None:
    # The engine never uses BLAS threads, so do not even start them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Python would spend a quarter of a start, or of a request with many samples, searching for
    # cycles among objects that are all in use.
    gc.set_threshold(50_000)
    app = typer.Typer(
        help="Land-cover maps from satellite images, with accuracy you can defend.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name, command in _COMMANDS.items():
        app.command(name)(command)
    if not _COMMANDS.keys() & sys.argv[1:2]:
        from importlib.metadata import entry_points

        # The server's commands arrive this way because the core imports nothing of the server.
        for entry in entry_points(group="vereda.commands"):
            app.add_typer(entry.load())
    try:
        app(prog_name="vereda")
    except (VeredaError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(2)
    finally:
        gc.freeze()  # or Python searches them again on its way out
