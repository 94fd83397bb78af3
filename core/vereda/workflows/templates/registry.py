"""Find the templates."""

import importlib
import pkgutil
from functools import cache

from vereda.errors import InvalidRecipe, listing
from vereda.workflows.templates.template import Template


@cache
def templates() -> dict[str, type[Template]]:
    """Every template, by name."""
    found = {}
    package = importlib.import_module(__package__)
    for entry in pkgutil.iter_modules(package.__path__):
        for member in vars(importlib.import_module(f"{__package__}.{entry.name}")).values():
            if isinstance(member, type) and issubclass(member, Template) and "name" in vars(member):
                found[member.name] = member
    return dict(sorted(found.items()))


def find_template(name: str) -> type[Template]:
    if name not in templates():
        raise InvalidRecipe(f"There is no template '{name}'. They are {listing(templates())}.")
    return templates()[name]
