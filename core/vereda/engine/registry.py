"""Find the operations."""

import difflib
import importlib
import pkgutil
from collections.abc import Iterator
from functools import cache

from vereda.engine.operation import Operation
from vereda.errors import InvalidRecipe

_METHOD_PACKAGES = ("classify", "assess", "prepare", "features", "fusion", "segment", "workflows")


@cache
def operations() -> dict[str, type[Operation]]:
    """Every operation, by name."""
    return dict(sorted((found.name, found) for found in _search()))


@cache
def find_operation(name: str) -> type[Operation]:
    """One operation. The search stops at it, which spares a command the other imports."""
    for found in _search():
        if found.name == name:
            return found
    near = difflib.get_close_matches(name, operations(), 1)
    hint = f"Did you mean '{near[0]}'?" if near else "`vereda operations` lists them."
    raise InvalidRecipe(f"There is no operation '{name}'. {hint}")


def _search() -> Iterator[type[Operation]]:
    for package in (f"vereda.{name}" for name in _METHOD_PACKAGES):
        for entry in pkgutil.iter_modules(importlib.import_module(package).__path__):
            # Sub-packages and private modules hold numba kernels, which are slow to import.
            if entry.ispkg or entry.name.startswith("_"):
                continue
            module = importlib.import_module(f"{package}.{entry.name}")
            for member in vars(module).values():
                own = isinstance(member, type) and member.__module__ == module.__name__
                if own and issubclass(member, Operation) and "name" in vars(member):
                    yield member
