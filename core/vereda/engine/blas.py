"""Keep BLAS to one thread while the engine works.

The engine gives each core a block of its own. BLAS threads on top of that spin while they wait for
each other, which on a busy machine makes a fit twenty times as slow.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_lock, _limits, _holders = threading.RLock(), ExitStack(), 0
_limited: set[ThreadpoolController] = set()


@cache
def _libraries(with_scipy: bool) -> ThreadpoolController:
    """SciPy brings a BLAS of its own, whenever it is imported."""
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so the last holder to leave lifts it."""
    global _holders
    with _lock:
        if (loaded := _libraries("scipy.linalg" in sys.modules)) not in _limited:
            _limits.enter_context(loaded.limit(limits=1))
            _limited.add(loaded)
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limits.close()
                _limited.clear()
