"""Auto as the method of a classification: search first, then run an ordinary recipe."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, cast

from vereda.engine import Context
from vereda.engine.evaluation import Evaluation
from vereda.engine.operation import Value
from vereda.engine.recipe import Recipe, Step

if TYPE_CHECKING:  # the command line imports this module whatever the method
    from vereda.workflows.auto import AutoChoice

STAND_IN = "blend"
"""The method of the classification recipe that the functions here start from."""


def search_recipe(recipe: Recipe, params: dict[str, Any]) -> Recipe:
    """The step `auto`, on what the recipe's step `model` learns from."""
    *earlier, model = recipe.up_to("model").steps
    search = Step(id="auto", op="auto", inputs=model.inputs, params=params)
    return Recipe(steps=(*earlier, search), outputs=("auto",))


def chosen_recipe(recipe: Recipe, choice: "AutoChoice") -> Recipe:
    """The recipe with Auto's features before its model, and Auto's smoothing in its map."""
    (image,) = recipe.by_id["model"].sources("image")
    features = Step(
        id="multiscale",
        op="multiscale",
        inputs={"image": image},
        params=choice.params["multiscale"],
    )
    steps = []
    for step in recipe.steps:
        op, inputs, params = step.op, dict(step.inputs), step.params
        if step.id == "model":
            steps.append(features)
        if features in steps and step.sources("image") == [image]:
            inputs["image"] = features.id
        if op == "classify":
            op, inputs["guide"] = "smooth_within_edges", image
        if step.id == "model" or op != step.op:
            params = choice.params[op]
        steps.append(Step(id=step.id, op=op, inputs=inputs, params=params))
    return Recipe(steps=tuple(steps), outputs=recipe.outputs)


def settle(
    recipe: Recipe, inputs: Mapping[str, Value], params: dict[str, Any], context: Context
) -> tuple[Recipe, "AutoChoice"]:
    """Search, and give the recipe that won with the table that says why."""
    search = search_recipe(recipe, params)
    needed = {name: inputs[name] for name in search.input_kinds()}
    choice = cast("AutoChoice", Evaluation(search, needed, context).value("auto"))
    return chosen_recipe(recipe, choice), choice


def accuracy_recipe(search: Recipe) -> Recipe:
    """The nested accuracy that a search has already found."""
    step = Step(id="auto.accuracy", op="auto_accuracy", inputs={"choice": "auto"})
    return Recipe(steps=(*search.steps, step), outputs=(step.id,))
