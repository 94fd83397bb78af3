"""Print a Markdown table with a row for each operation."""

import argparse
import secrets
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.operations.calls import call_of
from benchmarks.operations.inputs import Size, write_study
from benchmarks.operations.interfaces import Local, Remote
from tests.support.servers import vereda_server
from vereda.client import Client
from vereda.engine.recipe import Recipe
from vereda.engine.registry import operations
from vereda.errors import VeredaError

_HEADINGS = (
    "Operation | Python s | Command s | REST s | Over the floor | Peak MB "
    "| 10x pixels | 10x samples | 10x bands | 10x classes"
)


def row(recipe: Recipe, studies: dict[str, Local], projects: list[Remote]) -> list[str]:
    """Pairs are for the small and the large scene. Growth is Python's time over the small one's."""
    small, large = studies["small"], studies["large"]
    small.python(recipe)  # compiles
    (base, _), (seconds, floor) = small.python(recipe), large.python(recipe)
    commands = [study.command(recipe) for study in (small, large) if projects]
    requests = [project.rest(recipe) for project in projects][1:]  # the first loads the kernels

    def growth(what: str) -> str:
        try:
            return f"{studies[what].python(recipe)[0] / base:.1f}"
        except VeredaError:
            return "refused"

    return [
        f"{base:.2f}, {seconds:.2f}",
        ", ".join(f"{taken:.1f}" for taken, _ in commands),
        ", ".join(f"{taken:.2f}" for taken in requests),
        f"{seconds / floor:.1f}" if floor else "",
        ", ".join(f"{peak:.0f}" for _, peak in commands),
        f"{seconds / base:.1f}",
        *map(growth, ("samples", "bands", "classes")),
    ]


def table(names: list[str], measure: Callable[[Recipe], list[str]]) -> bool:
    """Whether every operation ran."""
    print(f"| {_HEADINGS} |\n|---|{'--:|' * _HEADINGS.count('|')}")
    whole = True
    for name in names:
        try:
            cells = measure(call_of(name))
        except VeredaError as error:
            cells, whole = [f"Needs a line in benchmarks/operations/calls.py: {error}"], False
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)
    return whole


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.operations", description=__doc__)
    parser.add_argument("names", nargs="*", help="the operations to run (default: all)")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--side", type=int, default=512, help="of the small scene, in pixels")
    parser.add_argument("--python-only", action="store_true", help="skip the command and REST")
    options = parser.parse_args()
    small = Size(options.side)
    sizes = {"warm-up": Size(256), "small": small, "large": Size(round(options.side * 10**0.5))}
    sizes |= {what: replace(small, **{what: 10}) for what in ("samples", "bands", "classes")}
    print(f"Seed {options.seed}; sides of {small.side_px} and {sizes['large'].side_px} pixels.\n")
    with TemporaryDirectory() as scratch, ExitStack() as stack:
        files = {n: write_study(Path(scratch, n), size, options.seed) for n, size in sizes.items()}
        projects = []
        if not options.python_only:
            server = stack.enter_context(vereda_server(Path(scratch)))
            client = Client(server.url, server.token, progress=False)
            projects = [Remote(client.create_project(n), files[n]) for n in [*files][:3]]
        studies = {name: Local(dict(paths)) for name, paths in files.items()}
        whole = table(options.names or [*operations()], lambda one: row(one, studies, projects))
    sys.exit(not whole)


main()
