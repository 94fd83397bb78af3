"""The main job as a recipe, shared by the command line and the server."""

from collections.abc import Sequence
from typing import Any

from vereda.classify.echo import Echo
from vereda.engine.operation import Operation
from vereda.engine.recipe import Recipe, Step
from vereda.engine.registry import find_operation, operations
from vereda.errors import InvalidRecipe, listing
from vereda.workflows.feature_sets import FeatureSet
from vereda.workflows.object_assessment import object_validation
from vereda.workflows.trained_on import trained_on


def _trains(operation: type[Operation]) -> bool:
    return operation.output_kind() == "model" and "samples" in operation.ports()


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
    params, mapper, mapping = dict(params or {}), "classify", {}
    if method == Echo.name:  # another way to apply a maximum-likelihood model
        method, mapper = "mlc", method
        mapping = {name: params.pop(name) for name in Echo.model_fields if name in params}
    try:
        is_classifier = _trains(find_operation(method))
    except InvalidRecipe:
        is_classifier = False
    if not is_classifier:
        known = [name for name, found in operations().items() if _trains(found)]
        known += [Echo.name, "auto"]
        raise InvalidRecipe(f"There is no method '{method}'. The methods are {listing(known, 20)}.")
    chosen = bands if isinstance(bands, FeatureSet) else FeatureSet(bands=tuple(bands))
    steps, features = chosen.steps("scene", layers)
    training: dict[str, Any] = {"image": features, "samples": "samples"}
    steps.append(Step(id="model", op=method, inputs=training, params=params))
    if within_area:
        steps.append(Step(id="clipped", op="clip", inputs={"image": features, "area": "area"}))
        features = "clipped"
    applied: dict[str, Any] = {"image": features, "model": "model"}
    steps.append(Step(id="map", op=mapper, inputs=applied, params=mapping))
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
    added: list[Step] = []
    if reference is not None:
        for n, recode in enumerate(recodes_of(made, map_step)):
            given, reference = {"samples": reference}, f"{map_step[:60]}.reference{n}"
            added.append(Step(id=reference, op="recode_samples", inputs={**given}, params=recode))
        training, outlines = trained_on(made, map_step)
        added += outlines
        inputs: dict[str, Any] = {"map": map_step, "reference": reference, "training": training}
        step = Step(id=step_id, op="assess", inputs=inputs)
    elif found := object_validation(made, map_step):
        inputs, way = found
        params = {"way": way, "buffer_px": widest_window(made.steps)}
        step = Step(id=step_id, op="cross_validate_objects", inputs=inputs, params=params)
    elif len(trainings) == 1 and _maps_its_training_image(made, map_step, trainings[0]):
        inputs = trainings[0].inputs | {"model": trainings[0].id}
        op, params = "cross_validate", {"buffer_px": widest_window(made.steps)}
        if (last := made.by_id[map_step]).op == Echo.name:
            op, params = "cross_validate_echo", params | {"echo": last.params}
        step = Step(id=step_id, op=op, inputs=inputs, params=params)
    else:
        raise InvalidRecipe(
            "Only a map that comes straight from one classifier, on the image that trained it, can "
            "be cross-validated. Add test samples to assess this one."
        )
    return Recipe(steps=(*made.steps, *added, step), outputs=(step_id,))


def recodes_of(recipe: Recipe, map_step: str) -> list[dict[str, Any]]:
    """The parameters of each recoding that the map has been through, earliest first."""
    step = recipe.by_id.get(map_step)
    if step is None or not (earlier := step.sources("map") or step.sources("maps")):
        return []
    own = earlier[step.params.get("which", 1) - 1]  # a corrected map is one of several dates
    return recodes_of(recipe, own) + ([step.params] if step.op == "recode" else [])


def _maps_its_training_image(recipe: Recipe, map_step: str, training: Step) -> bool:
    step = recipe.by_id[map_step]
    if step.op not in ("classify", Echo.name) or training.sources("other_images"):
        return False
    mapped = step.sources("image")
    if (before := recipe.by_id.get(mapped[0])) and before.op == "clip":
        mapped = mapped + before.sources("image")
    return any(image in mapped for image in training.sources("image"))
