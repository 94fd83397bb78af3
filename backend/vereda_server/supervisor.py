"""Keep the embedded deployment's workers running."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import get_args

from vereda_server.jobs.broker import Queue
from vereda_server.jobs.sweeper import release_jobs_of
from vereda_server.site import Site

logger = logging.getLogger(__name__)


@contextmanager
def child_workers(site: Site) -> Iterator[None]:
    """One child for each queue, so that a long job never holds up a preview."""
    stop = threading.Event()
    keepers = [threading.Thread(target=_keep, args=(site, q, stop)) for q in get_args(Queue)]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stop.set()
        for keeper in keepers:
            keeper.join()


def _keep(site: Site, queue: Queue, stop: threading.Event) -> None:
    name = f"embedded-{queue}"
    # Without -P, a script in the working folder would be imported in place of its namesake.
    command = [sys.executable, "-P", "-m", "vereda", "worker", "--queue", queue, "--child", name]
    settings = site.settings.model_dump(include={"data_dir", "database_url", "broker_url"})
    environment = os.environ | {
        f"VEREDA_{key.upper()}": str(value) for key, value in settings.items()
    }
    while not stop.is_set():
        release_jobs_of(site, name)
        # The child leaves when this pipe closes, even if the server was killed.
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, env=environment, process_group=0
        ) as child:
            while child.poll() is None and not stop.wait(0.2):
                pass
        if not stop.wait(1):
            logger.warning(
                "The %s worker ended with status %s. Restarting.", queue, child.returncode
            )
