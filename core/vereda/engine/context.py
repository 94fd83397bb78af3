"""What a running operation is given: threads, progress, and a place for what it fits."""

import hashlib
import json
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, TypeVar

import numpy as np

from vereda.engine.blas import one_blas_thread
from vereda.engine.grid import Window
from vereda.engine.origin import Origin
from vereda.engine.raster import Raster
from vereda.engine.values import Arrays
from vereda.errors import VeredaError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Report = Callable[[float, str], None]
"""Receives the share done and what is going on. It may raise to cancel the work."""
Cell = Callable[["Context", int], Arrays]
KEY_LENGTH = 40

# glibc keeps freed memory for reuse only up to twice the largest array yet freed. Without this one,
# every block's scratch arrays go back to the system, and are faulted in again for the next.
np.empty(2**24, np.uint8)


class Keeper(Protocol):
    """Computes each keyed thing once."""

    def arrays(self, key: str, compute: Callable[[], Arrays]) -> Arrays: ...

    def raster(self, key: str, compute: Callable[[], Raster], context: "Context") -> Raster: ...


class Crew(Protocol):
    """Other workers. A method may raise to hand them work, which the job's next run finds done."""

    def steps(self, names: Sequence[str], context: "Context") -> None:
        """Offered before the first of these steps, none of which needs another."""

    def blocks(self, name: str, raster: Raster, context: "Context") -> Raster:
        """Offered before a step's raster is written. Returns the same pixels."""

    def cells(self, key: str, work: Cell, count: int, context: "Context") -> Iterator[Arrays]: ...


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:KEY_LENGTH]


def usable_cores() -> int:
    if given := os.environ.get("VEREDA_THREADS", "").strip():
        if not given.isdecimal():
            raise VeredaError(
                f"VEREDA_THREADS is '{given}'. Set it to a whole number, or unset it."
            )
        return max(1, int(given))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _unknown_origin(port: str) -> Origin:
    return Origin()


@dataclass(frozen=True)
class Context:
    """`Context()` is all that a notebook needs: every core, no progress, nothing kept."""

    threads: int = field(default_factory=usable_cores)
    block_px: int = 512
    report: Report | None = None
    activity: str = ""
    span: tuple[float, float] = (0.0, 1.0)
    keeper: Keeper | None = None
    key: str = ""
    crew: Crew | None = None
    origin: Callable[[str], Origin] = field(default=_unknown_origin)
    """What went into the step's input of this name. Only a recipe can tell."""

    def progress(self, share: float) -> None:
        """Say how far this work is. A cancelled job stops here, so call it often."""
        if self.report is not None:
            self.report(self._overall(share), self.activity)

    def stage(self, start: float, end: float, activity: str | None = None) -> "Context":
        """The context for the part of this work that lies between two shares of it."""
        span = (self._overall(start), self._overall(end))
        stage = replace(self, span=span, activity=activity or self.activity)
        stage.progress(0)
        return stage

    def scoped(self, label: str) -> "Context":
        """The context for an operation run inside another, with its own keys."""
        return replace(self, key=self._inner_key(label))

    def fit(self, label: str, compute: Callable[[], Arrays]) -> Arrays:
        """Scene-wide knowledge, such as a range: computed once by a job and never by a tile."""
        if self.keeper is None:
            return compute()
        return self.keeper.arrays(self._inner_key(label), compute)

    def keep(self, label: str, compute: Callable[[], Raster]) -> Raster:
        """A raster that needs the whole scene first, such as segments: computed once, on disk."""
        if self.keeper is None:
            return compute()
        return self.keeper.raster(self._inner_key(label), compute, self)

    def cells(self, label: str, work: Cell, count: int) -> Iterator[Arrays]:
        """`work(context, n)` for each n in order. Each may be done by another worker."""
        if self.crew is None:
            return (work(self.cell(number, count), number) for number in range(count))
        return self.crew.cells(self._inner_key(label), work, count, self)

    def cell(self, number: int, count: int) -> "Context":
        return replace(self.stage(number / count, (number + 1) / count), crew=None)

    def windows(self, raster: Raster) -> list[Window]:
        """Blocks that cover the raster, in row order."""
        side = self.block_px
        if len(raster.bands) > 32:  # keep a block of a long time series as light as any other
            side = min(side, 256)
        height, width = (min(side, 256), side * 8) if raster.striped else (side, side)
        return list(raster.grid.window.split(height, width))

    def map(self, work: Callable[[Item], Outcome], items: Sequence[Item]) -> Iterator[Outcome]:
        """`work(item)` on all threads, yielded in order, with progress and few results held."""
        parallel = self.threads > 1 and len(items) > 1
        outcomes = self._in_threads(work, items) if parallel else map(work, items)
        with one_blas_thread():
            for done, outcome in enumerate(outcomes, 1):
                self.progress(done / len(items))
                yield outcome

    def _in_threads(
        self, work: Callable[[Item], Outcome], items: Iterable[Item]
    ) -> Iterator[Outcome]:
        pending: deque[Future[Outcome]] = deque()
        pool = ThreadPoolExecutor(self.threads)
        try:
            for item in items:
                pending.append(pool.submit(work, item))
                if len(pending) > 2 * self.threads:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)

    def _inner_key(self, label: str) -> str:
        """It starts with its step's key, so that what a step stored can be removed with it."""
        return f"{self.key[:KEY_LENGTH]}-{digest(self.key, label)}"

    def _overall(self, share: float) -> float:
        return self.span[0] + share * (self.span[1] - self.span[0])
