"""Look for a map's errors with the samples that assessed it."""

from typing import Any

from vereda.engine.recipe import Recipe, Step
from vereda.errors import InvalidRecipe
from vereda.workflows.models import model_input

_SAMPLES_GO_TO = {"estimate": "reference", "assess": "samples"}
ASSESSMENTS = tuple(_SAMPLES_GO_TO)
"""The operations whose samples can show errors, the better first."""


def error_recipe(
    assessment: Recipe, zones: str | None = None, bandwidth_m: float | None = None
) -> Recipe:
    """From a recipe that ends in an assessment. Outputs: `errors` and `local_accuracy`.

    `zones` names a further input.
    """
    *earlier, last = assessment.steps
    inputs: dict[str, Any] = {
        "map": last.sources("map"),
        _SAMPLES_GO_TO[last.op]: last.sources("reference"),
        "training": last.sources("training"),
    }
    params = {"rename": last.params.get("rename", {})}
    scores = _confidence(assessment, last.sources("map")[0])
    more = {"confidence": [step.id for step in scores], "zones": [zones] if zones else []}
    layer = params | {"bandwidth_m": bandwidth_m}
    added = (
        Step(id="errors", op="error_patterns", inputs=inputs | more, params=params),
        Step(id="local_accuracy", op="local_accuracy", inputs=inputs, params=layer),
    )
    return Recipe(steps=(*earlier, *scores, *added), outputs=("errors", "local_accuracy"))


def _confidence(recipe: Recipe, map_step: str) -> list[Step]:
    """The step that scores the map's pixels, if one model made it."""
    if map_step not in recipe.by_id:
        return []
    try:
        inputs = {port: model_input(recipe.up_to(map_step), port) for port in ("image", "model")}
    except InvalidRecipe:
        return []
    return [Step(id="errors.confidence", op="confidence", inputs={**inputs})]
