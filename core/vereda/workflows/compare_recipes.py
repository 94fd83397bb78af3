"""The recipes of a comparison, and of the whole map of any of its entries."""

from collections.abc import Mapping, Sequence
from typing import Any

from vereda.assess.comparison import Entry
from vereda.engine.recipe import Recipe, Step
from vereda.errors import InvalidRecipe
from vereda.workflows.classification import widest_window
from vereda.workflows.compare import Compare


def comparison_recipe(
    steps: Sequence[Step], images: Sequence[str], params: Mapping[str, Any], reference: bool = False
) -> Recipe:
    """Compare `images`, which `steps` make, on the input `samples` and perhaps `reference`."""
    inputs: dict[str, Any] = {"images": list(images), "samples": "samples"}
    if reference:
        inputs["reference"] = "reference"
    settings = {"buffer_px": widest_window(steps), **params}
    step = Step(id="comparison", op="compare", inputs=inputs, params=settings)
    return Recipe(steps=(*steps, step), outputs=(step.id,))


def entry_recipe(recipe: Recipe, comparison_step: str, entry: Entry) -> Recipe:
    """Outputs: the map, then its areas."""
    step = recipe.by_id[comparison_step]
    if not isinstance(step.operation, Compare):
        return _finished_map(recipe, step.sources("maps")[entry.feature_set])
    methods = [step.operation.methods[place] for place in entry.methods]
    image, samples = step.sources("images")[entry.feature_set], step.sources("samples")[0]
    earlier = recipe.lineage(image, samples)
    steps = [kept for kept in recipe.steps if kept.id in earlier]

    def add(step_id: str, op: str, params: dict[str, Any] | None = None, **inputs: Any) -> str:
        steps.append(Step(id=step_id, op=op, inputs=inputs, params=params or {}))
        return step_id

    def each(op: str) -> list[str]:
        return [add(f"{m}.{op}", op, image=image, model=m) for m in models]

    models = [
        add(f"model{n or ''}", method.op, method.params, image=image, samples=samples)
        for n, method in enumerate(methods)
    ]
    if len(models) == 1:
        add("map", "classify", image=image, model=models[0])
    else:
        by_scores = all(method.classifier.gives_probabilities for method in methods)
        maps = each("classify")
        add("map", "vote", maps=maps, probabilities=each("probabilities") if by_scores else [])
    add("areas", "areas", map="map")
    return Recipe(steps=tuple(steps), outputs=("map", "areas"))


def _finished_map(recipe: Recipe, map_step: str) -> Recipe:
    if map_step not in recipe.by_id:
        raise InvalidRecipe("That entry is an input of the recipe, so it is a whole map already.")
    areas = Step(id=f"{map_step[:70]}.areas", op="areas", inputs={"map": map_step})
    return Recipe(steps=(*recipe.up_to(map_step).steps, areas), outputs=(map_step, areas.id))
