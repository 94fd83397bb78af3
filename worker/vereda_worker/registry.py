"""Find the handler of each kind of job."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable
from functools import cache
from typing import Any, get_type_hints

from vereda_server.jobs.requests import JobRequest
from vereda_worker import handlers as package
from vereda_worker.run import Run

Handler = Callable[[Run, Any], None]


@cache
def handlers() -> dict[str, tuple[type[JobRequest], Handler]]:
    """The public functions in `handlers/` that begin `(run, request)`, by their request's kind.

    Each ends with `run.finishing()`.
    """
    found: dict[str, tuple[type[JobRequest], Handler]] = {}
    for entry in pkgutil.iter_modules(package.__path__):
        module = importlib.import_module(f"{package.__name__}.{entry.name}")
        for name, function in inspect.getmembers(module, inspect.isfunction):
            takes = list(inspect.signature(function).parameters)[:2]
            if takes == ["run", "request"] and not name.startswith("_"):
                request = get_type_hints(function)["request"]
                found[request.kind] = (request, function)
    return found
