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


def zone_recipe() -> Recipe:
    """Inputs: `map` and `zones`. Output: `zone_areas`."""
    step = Step(id="zone_areas", op="zone_areas", inputs={"map": "map", "zones": "zones"})
    return Recipe(steps=(step,), outputs=(step.id,))


def zone_estimate_recipe(estimate: Recipe, zones: str = "zones") -> Recipe:
    """From a recipe that ends in `estimate`: the same within the input `zones`."""
    *earlier, last = estimate.steps
    inputs = last.inputs | {"zones": zones}
    step = Step(id="zone_estimates", op="zone_estimates", inputs=inputs, params=last.params)
    return Recipe(steps=(*earlier, step), outputs=(step.id,))
