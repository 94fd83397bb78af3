"""When a job is worth splitting, and into what."""

import math
import time
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from vereda.assess.areas import MeasureAreas
from vereda.engine import Context, Raster, Window
from vereda.engine.context import KEY_LENGTH, Cell
from vereda.engine.store import Store
from vereda.engine.values import Arrays
from vereda_server.jobs.requests import RunPart
from vereda_server.jobs.workers import live_workers
from vereda_server.plans import Plan
from vereda_worker.run import Run
from vereda_worker.shared_blocks import SharedBlocks

_LONGEST_PART_S = 30  # others get their turn between parts
_MOST_PARTS = 2000
_MOST_SPLITS = 100
_BYTES_A_SPLIT_SECOND = 2.5e8  # blocks go to disk and back, which a large raster must make up for


class Splitter:
    """The engine's `Crew` on a server. With one worker it changes nothing."""

    def __init__(self, run: Run, plan: Plan) -> None:
        self._run, self._plan = run, plan
        self._folder = run.files.parts(run.job.id)
        self._worth_s = run.site.settings.split_seconds
        self._handed_out = [split["label"] for split in run.job.splits or []]

    def steps(self, names: Sequence[str], context: Context) -> None:
        if self._may_split(label := f"steps from {names[0]}"):
            self._run.split(label, [RunPart(plan=self._plan, step=name) for name in names], context)

    def blocks(self, name: str, raster: Raster, context: Context) -> Raster:
        shared = SharedBlocks(raster, self._folder / self._plan.keys[name], context)
        count = len(shared.windows)
        if (label := f"blocks of {name}") in self._handed_out:
            self._finish_together(name, context.stage(1, 1))
        if count < 3 or not self._may_split(label):
            return shared
        # The block nearest the middle tells the cost, since a scene's corners are often empty.
        middle = raster.grid.height // 2, raster.grid.width // 2
        trial = min(range(count), key=lambda n: math.dist(_centre(shared.windows[n]), middle))
        began = time.perf_counter()
        shared.leave(trial)
        block_s = (time.perf_counter() - began) / context.threads
        size = raster.grid.window.size * len(raster.bands) * raster.info.dtype.itemsize
        if block_s * count < self._worth_s * max(1, size / _BYTES_A_SPLIT_SECOND):
            return shared
        rest = [number for number in range(count) if number != trial]
        most = max(math.ceil(_LONGEST_PART_S / block_s), math.ceil(count / _MOST_PARTS))
        groups = dwindling(rest, self._workers, context.threads, most)
        parts = [RunPart(plan=self._plan, step=name, blocks=group) for group in groups]
        return self._run.split(label, parts, context)

    def cells(self, key: str, work: Cell, count: int, context: Context) -> Iterator[Arrays]:
        label, store = f"cells {key}", Store(self._folder)
        prepared_s = self._run.seconds  # each part has to get this far first
        for number in range(count):
            left = count - number
            worked_s = self._run.seconds - prepared_s
            ahead_s = worked_s / (number or 1) * left
            worth = ahead_s >= self._worth_s * max(1, prepared_s)
            if number and left > 1 and worth and self._may_split(label):
                step = next(n for n, own in self._plan.keys.items() if own == key[:KEY_LENGTH])
                rest = range(number, count)
                part = partial(RunPart, plan=self._plan, step=step, cells_key=key)
                parts = [part(cells=group) for group in dwindling(rest, self._workers, 1, count)]
                self._run.split(label, parts, context.stage(number / count, 1))
            compute = partial(work, context.cell(number, count), number)
            shared = self._workers > 1 or self._run.job.splits
            yield store.arrays(f"{key}-{number}", compute) if shared else compute()

    def _finish_together(self, name: str, context: Context) -> None:
        """A file has one writer, so another worker counts the map's areas meanwhile."""
        steps = self._plan.recipe.steps
        areas = [s.id for s in steps if s.op == MeasureAreas.name and s.sources("map") == [name]]
        if areas and self._may_split(label := f"file of {name}"):
            part = partial(RunPart, plan=self._plan, from_blocks=True)
            self._run.split(label, [part(step=name), part(step=areas[0])], context)

    def _may_split(self, label: str) -> bool:
        """Nothing is handed out twice, so a job always ends."""
        earlier = self._handed_out
        return label not in earlier and len(earlier) < _MOST_SPLITS and self._workers > 1

    @cached_property
    def _workers(self) -> int:
        with self._run.site.session() as session:
            return len(live_workers(session, self._run.job.queue))


def dwindling(items: Sequence[int], workers: int, fewest: int, most: int) -> list[list[int]]:
    """Groups that shrink towards the end, so that the workers finish together."""
    groups, taken = [], 0
    while taken < len(items):
        size = max(fewest, min(most, math.ceil((len(items) - taken) / (2 * workers))))
        groups.append(list(items[taken : taken + size]))
        taken += size
    return groups


def _centre(window: Window) -> tuple[float, float]:
    return window.row + window.height / 2, window.column + window.width / 2
