"""Ask questions of a classification's features, samples and model, without making its map."""

from typing import Any

from vereda.engine.recipe import Recipe, Step
from vereda.engine.registry import find_operation
from vereda.errors import InvalidRecipe

STEP = "review"


def review_recipe(classification: Recipe, op: str, params: dict[str, Any]) -> Recipe:
    """Run `op` on whichever of the classification's features, samples and model it takes.

    One that reads labelled samples sees the features as training does. Any other sees them as the
    map does, within its area.
    """
    ports, steps = find_operation(op).ports(), classification.by_id
    labelled = any(port.kind == "samples" for port in ports.values())
    (samples,) = steps["model"].sources("samples")
    (image,) = steps["model" if labelled else "map"].sources("image")
    offered = {"image": image, "samples": samples, "shapes": samples, "model": "model"}
    inputs: dict[str, Any] = {}
    for name, port in ports.items():
        if port.kind in offered:
            inputs[name] = offered.pop(port.kind)
        elif not port.optional:
            raise InvalidRecipe(
                f"'{op}' needs more than a classification's image, samples and model. "
                "Run it in a recipe."
            )
    review = Step(id=STEP, op=op, inputs=inputs, params=params)
    return Recipe(steps=(*classification.steps, review), outputs=(STEP,)).up_to(STEP)
