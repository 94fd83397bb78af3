from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from vereda.engine.recipe import Recipe, Step
from vereda_server.access import Editing
from vereda_server.bindings import make_plan
from vereda_server.feature_choice import FeatureChoice
from vereda_server.fields import Id
from vereda_server.jobs.requests import RunPlan
from vereda_server.jobs.schemas import Job, start
from vereda_server.samples.snapshots import training_snapshot

router = APIRouter(prefix="/projects/{project_id}", tags=["Classification"])


class RankingRequest(FeatureChoice):
    op: Literal["rank_features", "feature_importance", "separability"] = "rank_features"
    sample_set_id: Id | None = Field(default=None, description="Default: every training set.")


@router.post("/feature-rankings", status_code=202)
def rank_features(body: RankingRequest, access: Editing) -> Job:
    """Judge the bands, features and layers that a classification would use. Makes a table."""
    steps, stacked = body.feature_set().steps("scene", body.layer_names())
    ranking = Step(id="ranking", op=body.op, inputs={"image": stacked, "samples": "samples"})
    samples = training_snapshot(access, body.sample_set_id)
    recipe = Recipe(steps=(*steps, ranking), outputs=(ranking.id,))
    plan = make_plan(recipe, body.images(access) | {"samples": samples})
    return start(access, RunPlan(plan=plan), ranking.operation.title)
