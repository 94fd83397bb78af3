"""Run a job with the handler of its kind, and record how it ended."""

import ctypes
import gc
import logging
import platform
import shutil
import threading
from contextlib import suppress

from sqlalchemy import select
from sqlalchemy.exc import OperationalError

from vereda_server.jobs.parts import gather
from vereda_server.jobs.submit import ACTIVE
from vereda_server.jobs.turns import next_in_turn
from vereda_server.logs import about
from vereda_server.models import Job
from vereda_server.site import Site
from vereda_worker.reasons import reason_for
from vereda_worker.registry import handlers
from vereda_worker.run import Overstayed, Run, Superseded

logger = logging.getLogger(__name__)


def take_turns(site: Site, queue: str, worker: str, stopping: threading.Event) -> None:
    """Work until the queue is empty. The table decides the order, whichever message came."""
    try:
        while not stopping.is_set():
            with site.session() as session:
                task_id = next_in_turn(session, queue)
            if task_id is None:
                return
            execute(site, task_id, worker)
    except OperationalError as error:  # a lease or the sweeper brings the work back
        logger.warning("The database is not answering: %s", error.orig)


def execute(site: Site, job_id: int, worker: str) -> None:
    run = Run.claim(site, job_id, worker)
    if run is None:
        return
    task = run.job
    whole, part = (task.part_of, task.id) if task.part_of else (task.id, None)
    level = logging.INFO if task.queue == "long" else logging.DEBUG  # each edit brings a preview
    with about(job=whole, part=part, kind=task.kind, project=task.project_id, worker=worker):
        logger.log(level, "Started")
        with suppress(Superseded):
            _handle(run, whole)
        with about(outcome=run.ending, seconds=round(run.seconds, 3)):
            logger.log(level, "Ended")
    site.counters.add("vereda_attempts_total", queue=task.queue, outcome=run.ending)
    site.counters.add("vereda_worked_seconds_total", run.seconds, queue=task.queue)
    if part is not None:
        gather(site, whole)
    _clear_parts(run, whole)
    if task.queue == "long":
        _give_memory_back()


def _handle(run: Run, job_id: int) -> None:
    try:
        with run.heartbeat():
            request, handler = handlers()[run.job.kind]
            handler(run, request.model_validate(run.job.request))
    except (Superseded, OperationalError):
        raise  # without its database the job cannot even fail, and its lease brings it back
    except Overstayed:
        run.move_to_long_queue()
    except Exception as error:
        run.fail(reason_for(error, job_id))


def _give_memory_back() -> None:
    gc.collect(1)  # what the job left in cycles
    if platform.libc_ver()[0] == "glibc":
        # glibc keeps what each thread has freed, so a worker would grow with every large job.
        ctypes.CDLL(None).malloc_trim(0)


def _clear_parts(run: Run, job_id: int) -> None:
    if (folder := run.files.parts(job_id)).exists():
        with run.site.session() as session:
            state = session.scalar(select(Job.state).filter_by(id=job_id))
        if state not in ACTIVE:
            shutil.rmtree(folder, ignore_errors=True)
