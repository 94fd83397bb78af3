"""The main job as a recipe, shared by the command line and the server."""

from collections.abc import Sequence
from typing import Any

from vereda.engine.recipe import Recipe, Step
from vereda.engine.registry import find_operation, operations
from vereda.errors import InvalidRecipe, listing
from vereda.workflows.feature_sets import FeatureSet


def classification_recipe(
    method: str,
    params: dict[str, Any] | None = None,
    bands: Sequence[int | str] | FeatureSet = (),
    within_area: bool = False,
    outputs: Sequence[str] = ("map",),
    layers: Sequence[str] = (),
) -> Recipe:
    """Inputs: `scene`, `samples` and, if `within_area`, `area`. Outputs: `map`, `areas`, `model`.

    An area limits the map only: samples outside it still train the model. `layers` name further
    inputs, which are stacked after the bands and features.
    """
    try:
        is_classifier = find_operation(method).output_kind() == "model"
    except InvalidRecipe:
        is_classifier = False
    if not is_classifier:
        known = [name for name, found in operations().items() if found.output_kind() == "model"]
        known.append("auto")
        raise InvalidRecipe(f"There is no method '{method}'. The methods are {listing(known, 20)}.")
    chosen = bands if isinstance(bands, FeatureSet) else FeatureSet(bands=tuple(bands))
    steps, features = chosen.steps("scene", layers)
    training: dict[str, Any] = {"image": features, "samples": "samples"}
    steps.append(Step(id="model", op=method, inputs=training, params=params or {}))
    if within_area:
        steps.append(Step(id="clipped", op="clip", inputs={"image": features, "area": "area"}))
        features = "clipped"
    steps.append(Step(id="map", op="classify", inputs={"image": features, "model": "model"}))
    steps.append(Step(id="areas", op="areas", inputs={"map": "map"}))
    return Recipe(steps=tuple(steps), outputs=tuple(outputs))


def widest_window(steps: Sequence[Step]) -> int:
    """In pixels: how far apart training and held-out pixels must be to share no window."""
    return max((getattr(step.operation, "window", 0) or 0 for step in steps), default=0)


def assessment_recipe(recipe: Recipe, map_step: str, reference: str | None) -> Recipe:
    """Extend a map's recipe with its accuracy: on the input `reference`, or cross-validated."""
    made = recipe.up_to(map_step)
    trainings = [step for step in made.steps if step.operation.output_kind() == "model"]
    step_id = f"{map_step[:60]}.accuracy"
    if reference is not None:
        trained_on = list(dict.fromkeys(n for step in trainings for n in step.sources("samples")))
        inputs: dict[str, Any] = {"map": map_step, "reference": reference, "training": trained_on}
        step = Step(id=step_id, op="assess", inputs=inputs)
    elif len(trainings) == 1 and made.by_id[map_step].op == "classify":
        inputs = trainings[0].inputs | {"model": trainings[0].id}
        buffer = {"buffer_px": widest_window(made.steps)}
        step = Step(id=step_id, op="cross_validate", inputs=inputs, params=buffer)
    else:
        raise InvalidRecipe(
            "Only a map that comes straight from one classifier can be cross-validated. "
            "Add test samples to assess this one."
        )
    return Recipe(steps=(*made.steps, step), outputs=(step_id,))
