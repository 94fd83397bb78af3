from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from vereda.engine import Context, Raster
from vereda.engine.context import Cell
from vereda.engine.store import Store
from vereda.engine.values import Arrays
from vereda_server.jobs.requests import RunPart
from vereda_worker.run import Run
from vereda_worker.shared_blocks import SharedBlocks


def run_part(run: Run, request: RunPart) -> None:
    """Leave a share of a job's work where the job will find it. A part publishes nothing."""
    assert run.job.part_of is not None
    folder, plan, context = run.files.parts(run.job.part_of), request.plan, run.context
    if request.blocks:
        raster = plan.evaluation(run.files, context.stage(0, 0)).value(request.step)
        assert isinstance(raster, Raster)
        shared = SharedBlocks(raster, folder / plan.keys[request.step], context)
        list(context.map(shared.leave, request.blocks))
    elif request.cells:
        preparing = replace(context.stage(0, 0), crew=_OwnCells(request, Store(folder), context))
        with suppress(_Done):
            plan.evaluation(run.files, preparing).value(request.step)
    else:
        plan.evaluation(run.files, context).value(request.step)
    with run.finishing():
        pass


class _Done(Exception):
    """The rest of the step is left to the job."""


@dataclass
class _OwnCells:
    """A `Crew` that follows a step as far as this part's cells, and does those."""

    request: RunPart
    store: Store
    whole: Context

    def steps(self, names: Sequence[str], context: Context) -> None:
        pass

    def blocks(self, name: str, raster: Raster, context: Context) -> Raster:
        return raster

    def cells(self, key: str, work: Cell, count: int, context: Context) -> Iterator[Arrays]:
        own = key == self.request.cells_key
        numbers = self.request.cells if own else range(count)
        context = replace(context, span=self.whole.span) if own else context
        found = [
            self.store.arrays(f"{key}-{n}", partial(work, context.cell(place, len(numbers)), n))
            for place, n in enumerate(numbers)
        ]
        if own:
            raise _Done
        return iter(found)
