"""What to tell a user about a job that failed."""

import errno
import logging

from vereda.errors import VeredaError
from vereda_server.problems import DISK_FULL, is_disk_full

logger = logging.getLogger(__name__)


def reason_for(error: Exception, job_id: int) -> str:
    match error:
        case VeredaError():
            return str(error)
        case (
            MemoryError()
            | OSError(errno=errno.ENOMEM)
            | RuntimeError(args=("can't start new thread",))
        ):
            return "The worker ran out of memory. Try a smaller area or fewer bands."
        case _ if is_disk_full(error):
            return DISK_FULL
    logger.error("Job %s failed", job_id, exc_info=error)
    return f"The job failed unexpectedly. The worker's log has the details, under job {job_id}."
