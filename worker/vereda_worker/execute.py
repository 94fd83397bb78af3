"""Run a job with the handler of its kind, and record how it ended."""

import errno
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, get_type_hints

from sqlalchemy.exc import OperationalError

from vereda.errors import VeredaError
from vereda_server.problems import DISK_FULL
from vereda_server.site import Site
from vereda_worker.handlers.models import import_model
from vereda_worker.handlers.recipes import run_plan
from vereda_worker.handlers.samples import import_legend, import_samples, inspect_sample_file
from vereda_worker.handlers.scenes import import_scene, import_server_files, import_stac_item
from vereda_worker.run import Run, Superseded

logger = logging.getLogger(__name__)
# Each takes the run and its own type of request, and ends with `run.finishing()`.
_HANDLERS: list[Callable[[Run, Any], None]] = [
    run_plan,
    import_model,
    import_scene,
    import_server_files,
    import_stac_item,
    inspect_sample_file,
    import_samples,
    import_legend,
]
_BY_KIND = {
    (request := get_type_hints(handler)["request"]).kind: (request, handler)
    for handler in _HANDLERS
}


def execute(site: Site, job_id: int, worker: str) -> None:
    run = Run.claim(site, job_id, worker)
    if run is None:
        return
    with suppress(Superseded), run.heartbeat():
        try:
            request, handler = _BY_KIND[run.job.kind]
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
