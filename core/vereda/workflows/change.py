"""Change and zones as recipes, shared by the command line and the server."""

from collections.abc import Sequence

from vereda.engine.recipe import Recipe, Step


def change_recipe(focus: Sequence[int | str] = ()) -> Recipe:
    """Inputs: the maps `before` and `after`. Outputs: `map`, `areas` and `change_matrix`."""
    maps = {"before": "before", "after": "after"}
    steps = (
        Step(id="map", op="change", inputs={**maps}, params={"focus": list(focus)}),
        Step(id="areas", op="areas", inputs={"map": "map"}),
        Step(id="change_matrix", op="change_matrix", inputs={**maps}),
    )
    return Recipe(steps=steps, outputs=tuple(step.id for step in steps))


def zone_recipe(estimate: Recipe | None = None) -> Recipe:
    """Inputs: `zones`, with `map` or those of `estimate`, which adds the estimated areas."""
    steps = zone_estimate_recipe(estimate).steps if estimate else ()
    inputs = {"map": steps[-1].inputs["map"] if steps else "map", "zones": "zones"}
    tables = (Step(id="zone_areas", op="zone_areas", inputs=inputs), *steps[-1:])
    return Recipe(steps=(*steps[:-1], *tables), outputs=tuple(step.id for step in tables))


def zone_estimate_recipe(estimate: Recipe, zones: str = "zones") -> Recipe:
    """From a recipe that ends in `estimate`: the same within the input `zones`."""
    *earlier, last = estimate.steps
    inputs = last.inputs | {"zones": zones}
    step = Step(id="zone_estimates", op="zone_estimates", inputs=inputs, params=last.params)
    return Recipe(steps=(*earlier, step), outputs=(step.id,))
