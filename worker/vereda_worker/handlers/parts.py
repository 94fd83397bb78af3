from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from vereda.assess.areas import Areas, MeasureAreas, class_areas
from vereda.engine import Context, Raster
from vereda.engine.context import Cell
from vereda.engine.store import Store
from vereda.engine.values import Arrays
from vereda_server.jobs.requests import RunPart
from vereda_worker.run import Run
from vereda_worker.shared_blocks import SharedBlocks


def run_part(run: Run, request: RunPart) -> None:
    """Leave a share of a job's work where the job will find it. A part publishes nothing."""
    plan, context, crew = request.plan, run.context, _PartCrew(run, request)
    step, store = plan.recipe.by_id[request.step], run.files.store()
    if request.blocks:
        list(context.map(crew.raster(step.id).leave, request.blocks))
    elif request.cells:
        with suppress(_Done):
            plan.evaluation(run.files, replace(context.stage(0, 0), crew=crew)).value(step.id)
    elif request.from_blocks and step.op == MeasureAreas.name:
        class_map = crew.raster(step.sources("map")[0])
        store.value(plan.keys[step.id], Areas, lambda: class_areas(class_map, context))
    elif request.from_blocks:
        own = plan.following(plan.recipe.up_to(step.id))
        path = store.path(plan.keys[step.id], step.operation.output_kind())
        own.evaluation(run.files, replace(context, crew=crew)).run({step.id: path}, cog=True)
    else:
        plan.evaluation(run.files, context).value(step.id)
    with run.finishing():
        pass


class _Done(Exception):
    """The rest of the step is left to the job."""


class _PartCrew:
    """A `Crew` that hands nothing on. It finds what other parts left, and does its own cells."""

    def __init__(self, run: Run, request: RunPart) -> None:
        assert run.job.part_of is not None
        self._run, self._request, self._folder = run, request, run.files.parts(run.job.part_of)

    def raster(self, name: str) -> SharedBlocks:
        context = self._run.context
        made = self._request.plan.evaluation(self._run.files, context.stage(0, 0)).value(name)
        assert isinstance(made, Raster)
        return self.blocks(name, made, context)

    def steps(self, names: Sequence[str], context: Context) -> None:
        pass

    def blocks(self, name: str, raster: Raster, context: Context) -> SharedBlocks:
        return SharedBlocks(raster, self._folder / self._request.plan.keys[name], context)

    def cells(self, key: str, work: Cell, count: int, context: Context) -> Iterator[Arrays]:
        own, store = key == self._request.cells_key, Store(self._folder)
        numbers = self._request.cells if own else range(count)
        context = replace(context, span=self._run.context.span) if own else context
        found = [
            store.arrays(f"{key}-{n}", partial(work, context.cell(place, len(numbers)), n))
            for place, n in enumerate(numbers)
        ]
        if own:
            raise _Done
        return iter(found)
