"""The worker's part of the `vereda` command."""

import os
import socket
import threading
import warnings
from typing import Annotated, Literal

from typer import Option, Typer

from vereda_server.commands import DataFolder
from vereda_server.startup import open_site, read_settings

app = Typer()


@app.command()
def worker(
    data: DataFolder = None,
    queue: Annotated[
        Literal["long", "quick", "review"],
        Option(help="Previews use quick, and their scores review."),
    ] = "long",
    concurrency: Annotated[int, Option(min=1, help="Jobs at once. Each uses every core.")] = 2,
    child: Annotated[str | None, Option(hidden=True)] = None,
) -> None:
    """Run jobs from the broker in VEREDA_BROKER_URL. A server needs a worker on each queue.

    \b
    Example:
      vereda worker --queue long --data /srv/vereda
    """
    from vereda_worker.lifetime import leave_with_parent, leaving_if_stuck

    if child:
        leave_with_parent()
    if queue != "quick" and hasattr(os, "nice"):
        # Before the slow imports, so that the API starts first too.
        os.nice(read_settings(data).worker_niceness)
    site = open_site(data, migrate=False)
    from celery.signals import worker_shutting_down

    from vereda_server.jobs.broker import TASK
    from vereda_server.jobs.workers import present
    from vereda_server.logs import start_logging
    from vereda_worker.execute import take_turns
    from vereda_worker.warm_up import warm_up

    name = child or f"{socket.gethostname()}-{os.getpid()}"
    celery, stopping = site.broker.celery, threading.Event()
    start_logging(site.settings)
    worker_shutting_down.connect(lambda **_: stopping.set(), weak=False)

    @celery.task(name=TASK)
    def run_job(job_id: int) -> None:
        take_turns(site, queue, name, stopping)

    if queue != "review" and site.settings.warm_up:
        threading.Thread(target=warm_up, args=[queue], daemon=True).start()
    os.environ.setdefault("C_FORCE_ROOT", "1")  # its warning is about pickles, which are never sent
    warnings.filterwarnings("ignore", "You're running the worker with superuser")
    # Threads, because the kernels release the GIL and forking does not work everywhere.
    options = ["--pool=threads", f"--concurrency={concurrency}", f"--queues={queue}"]
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=warning"]
    with present(site, name, [queue], concurrency), leaving_if_stuck():
        celery.worker_main(["--quiet", "worker", f"--hostname={name}", *options, *quiet])
