"""Compile array loops with numba, but only when one is first called."""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")


def kernel(function: Callable[Parameters, Returned]) -> Callable[Parameters, Returned]:
    """Mark a self-contained loop as serial machine code that releases the GIL.

    Importing numba takes a third of a second, which commands that compute nothing should not pay.
    Kernels that call each other use `compiler.compiled` in a module that is imported on first use.
    """

    @cache
    def compiled() -> Any:
        from vereda.engine import compiler

        return compiler.compiled(function)

    @wraps(function)
    def call(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Returned:
        result: Returned = compiled()(*args, **kwargs)
        return result

    return call
