"""When a worker ends itself. A job cut short so is taken up again, as after any crash."""

import logging
import os
import sys
import threading
from contextlib import AbstractContextManager

from vereda_server.jobs.repeating import repeating

logger = logging.getLogger(__name__)
_LONGEST_START_S = 10


def leave_with_parent() -> None:
    """The parent holds the other end of standard input, which closes even if it is killed."""

    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()


def leaving_if_stuck() -> AbstractContextManager[None]:
    """A thread can die for lack of memory before its first line. Python then waits for it for ever,
    and only a new process frees whatever was starting it.
    """
    unstarted = set[threading.Thread]()

    def look() -> None:
        nonlocal unstarted
        earlier, unstarted = unstarted, {one for one in threading.enumerate() if not one.is_alive()}
        if earlier & unstarted:
            try:
                logger.error("There is too little memory to start a thread, so the worker ends.")
            finally:
                os._exit(1)

    return repeating("watch the threads", look, _LONGEST_START_S)
