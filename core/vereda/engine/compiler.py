"""The one way that kernels are compiled: serial, without the GIL, and kept on disk.

Importing this imports numba, so only modules that are loaded on first use may do so.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys


@cache
def _stamps(own: Path, in_kernel_package: bool) -> list[tuple[float, int]]:
    """Kernels call each other among a package's sub-packages, or among its private modules."""
    near = own.parents[1].glob("*/*.py") if in_kernel_package else own.parent.glob("_*.py")
    return [(about.st_mtime, about.st_size) for about in map(Path.stat, sorted({own, *near}))]


class _LabelledFiles(IndexDataCacheFile):  # type: ignore[misc]
    """Each file of machine code says what it was compiled from.

    numba numbers these files, and lists one in its index before writing it. A process killed
    in between, or two that compile at once, would leave the index pointing at other code for good.
    """

    def save(self, key: Any, data: Any) -> None:
        super().save(key, ((self._source_stamp, key), data))

    def load(self, key: Any) -> Any:
        found = super().load(key)
        return found[1] if found and found[0] == (self._source_stamp, key) else None


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """numba readies its whole compiler, and SciPy's BLAS, before it looks for machine code on disk.

    That costs every command a third of a second. Loading needs only the memory allocator, and a
    miss still readies the compiler.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # numba watches only the kernel's own file, so after an update it would run stale copies
        # of the kernels that this one calls.
        own = Path(function.__code__.co_filename)
        stamps = _stamps(own, function.__module__.count(".") > 2)
        self._cache_file = _LabelledFiles(self.cache_path, self._impl.filename_base, stamps)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def compiled_with(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    def compile_on_call(function: Callable[..., Any]) -> Any:
        dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
        dispatcher._cache = _QuickCache(function)
        return dispatcher

    return compile_on_call


compiled = compiled_with()
inlined = numba.njit(inline="always")
