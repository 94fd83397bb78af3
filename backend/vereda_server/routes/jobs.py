import asyncio
import time
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from vereda.engine.recipe import MAX_STEPS, Recipe
from vereda_server import models
from vereda_server.access import Editing, Reading
from vereda_server.bindings import Binding, freeze, make_plan
from vereda_server.fields import Id, Incoming, Name
from vereda_server.jobs.requests import RunPlan
from vereda_server.jobs.schemas import Job, show_jobs, start
from vereda_server.jobs.submit import ACTIVE, cancel
from vereda_server.paging import Page, Paging

router = APIRouter(prefix="/projects/{project_id}/jobs", tags=["Jobs"])


class RecipeRun(Incoming):
    recipe: Recipe
    inputs: dict[str, Binding] = Field(max_length=MAX_STEPS)
    name: Name | None = None
    live: bool = Field(
        default=False, description="Only fit, and compute pixels as they are viewed."
    )


@router.post("", status_code=202)
def run_recipe(body: RecipeRun, access: Editing) -> Job:
    """Run any recipe. Each of its outputs becomes a result."""
    inputs = {name: freeze(access, binding) for name, binding in body.inputs.items()}
    plan = make_plan(body.recipe, inputs)
    name = body.name or plan.recipe.by_id[plan.recipe.outputs[0]].operation.title
    return start(access, RunPlan(plan=plan, live=body.live), name)


@router.get("")
def list_jobs(access: Reading, paging: Paging, active: bool = False) -> Page[Job]:
    query = access.all(models.Job)
    query = query.where(models.Job.state.in_(ACTIVE)) if active else query
    return paging.page(access.session, query, partial(show_jobs, access))


@router.get("/{job_id}")
async def get_job(
    job_id: Id,
    access: Reading,
    wait: Annotated[float, Query(ge=0, le=60, description="Seconds to wait for its end.")] = 0,
) -> Job:
    def look() -> Job:
        access.session.expire_all()
        (job,) = show_jobs(access, [access.get(models.Job, job_id)])
        access.session.commit()
        return job

    began = time.monotonic()
    while (job := await run_in_threadpool(look)).state in ACTIVE:
        if (waited := time.monotonic() - began) >= wait:
            break
        await asyncio.sleep(min(0.03 + waited / 20, 0.5))
    return job


@router.post("/{job_id}/cancel")
def cancel_job(job_id: Id, access: Editing) -> Job:
    """A job that has already ended stays as it is."""
    job = access.get(models.Job, job_id)
    cancel(access, job)
    return show_jobs(access, [job])[0]
