"""Run a job with the handler of its kind, and record how it ended."""

import errno
import logging
from contextlib import suppress

from sqlalchemy.exc import OperationalError

from vereda.errors import VeredaError
from vereda_server.problems import DISK_FULL
from vereda_server.site import Site
from vereda_worker.registry import handlers
from vereda_worker.run import Run, Superseded

logger = logging.getLogger(__name__)


def execute(site: Site, job_id: int, worker: str) -> None:
    run = Run.claim(site, job_id, worker)
    if run is None:
        return
    with suppress(Superseded), run.heartbeat():
        try:
            request, handler = handlers()[run.job.kind]
            handler(run, request.model_validate(run.job.request))
        except (Superseded, OperationalError):
            raise  # without its database the job cannot even fail, and its lease brings it back
        except Exception as error:
            run.fail(_reason(error, job_id))


def _reason(error: Exception, job_id: int) -> str:
    match error:
        case VeredaError():
            return str(error)
        case MemoryError():
            return "The worker ran out of memory. Try a smaller area or fewer bands."
        case OSError(errno=errno.ENOSPC):
            return DISK_FULL
    logger.error("Job %s failed", job_id, exc_info=error)
    return f"The job failed unexpectedly. The worker's log has the details, under job {job_id}."
