"""Recipes that train a model on several scenes, and that apply one to another scene."""

from collections.abc import Sequence
from typing import Any

from vereda.engine.recipe import Recipe, Step
from vereda.errors import InvalidRecipe
from vereda.workflows.classification import classification_recipe
from vereda.workflows.feature_sets import FeatureSet


def training_recipe(
    method: str,
    params: dict[str, Any],
    features: FeatureSet,
    layers: Sequence[str] = (),
    other_scenes: Sequence[str] = (),
) -> Recipe:
    """Inputs: `scene`, `samples`, and those named. Every scene gets the same features."""
    if layers and other_scenes:
        raise InvalidRecipe(
            "Extra layers belong to one scene. Stack each scene with its own, and train on those."
        )
    single = classification_recipe(method, params, features, layers=layers).up_to("model")
    *steps, model = single.steps
    own_steps, others = list(steps), []
    for scene in other_scenes:
        names = {"scene": scene} | {step.id: f"{scene}.{step.id}" for step in own_steps}
        for step in own_steps:
            inputs = {port: [names[n] for n in step.sources(port)] for port in step.inputs}
            steps.append(Step(id=names[step.id], op=step.op, inputs={**inputs}, params=step.params))
        others += [names[image] for image in model.sources("image")]
    links = model.inputs | ({"other_images": others} if others else {})
    model = Step(id="model", op=model.op, inputs=links, params=model.params)
    return Recipe(steps=(*steps, model), outputs=("model",))


def application_recipe(
    features: FeatureSet, layers: Sequence[str] = (), within_area: bool = False
) -> Recipe:
    """Inputs: `scene`, `model`, the layers and, if asked, `area`. Outputs: `map` and `areas`."""
    whole = classification_recipe("forest", {}, features, within_area, ("map", "areas"), layers)
    return Recipe(steps=tuple(s for s in whole.steps if s.id != "model"), outputs=whole.outputs)


def model_input(recipe: Recipe, port: str) -> str:
    """The `model` or the `image` of the step that classified a map, before any clean-up."""
    step: Step | None = recipe.by_id[recipe.outputs[0]]
    while step is not None and not (step.sources("model") and step.sources("image")):
        step = recipe.by_id.get(next(iter(step.sources("map")), ""))
    if step is None:
        raise InvalidRecipe("This result does not come from one model. Choose a classified map.")
    return step.sources(port)[0]
