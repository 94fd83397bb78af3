"""Chores that a process does in the background."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import copy_context

logger = logging.getLogger(__name__)


@contextmanager
def repeating(name: str, chore: Callable[[], None], pause_s: float) -> Iterator[None]:
    """Do it now and after each pause, until the block ends."""
    stop = threading.Event()

    def keep_on() -> None:
        while not stop.is_set():
            try:
                chore()
            except Exception as error:  # the database may be restarting
                logger.warning("Will try to %s again: %s", name, error)
            stop.wait(pause_s)

    thread = threading.Thread(target=copy_context().run, args=[keep_on], name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
