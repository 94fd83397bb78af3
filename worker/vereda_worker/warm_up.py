"""Compile kernels before the first user waits for them.

Numba keeps what it compiles on disk, where the API and the other workers find it too. A process of
its own does that, because a compiling thread would hold up each of the worker's jobs.
"""

import os
import subprocess
import sys

from vereda_worker.lifetime import leave_with_parent


def warm_up(queue: str) -> None:
    from vereda_worker.registry import handlers
    from vereda_worker.rehearsal import run_the_usual

    handlers()
    command = [sys.executable, "-P", "-m", __name__, queue]
    with subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0) as compiler:
        compiler.wait()
    run_the_usual(queue)  # now it only loads them


def _compile(queue: str) -> None:
    leave_with_parent()
    if hasattr(os, "nice"):
        os.nice(19)
    from vereda_worker.rehearsal import run_the_others, run_the_usual

    run_the_usual(queue)
    if queue == "long":
        run_the_others()


if __name__ == "__main__":
    _compile(sys.argv[1])
