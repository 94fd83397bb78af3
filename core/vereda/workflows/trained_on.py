"""The ground that a map has learnt from, which no assessment of it may count."""

from vereda.engine.recipe import Recipe, Step

# These only paint their polygons, which may be a soil map or a correction of a whole district.
_PAINTING = ("rasterize", "edit_map")


def trained_on(recipe: Recipe, *map_steps: str) -> tuple[list[str], list[Step]]:
    """The names for an assessment's input `training`, and the steps that it must add for them.

    Samples count wherever they were read on the way: by a classifier, to name clusters, or for
    endmembers. So does the whole of each object that was a row of a training table.
    """
    steps = [recipe.by_id[name] for name in recipe.lineage(*map_steps) if name in recipe.by_id]
    links = (link for step in steps if step.op not in _PAINTING for link in step.links())
    names = dict.fromkeys(name for port, name in links if port.kind == "samples")
    outlines = [
        Step(id=f"{step.id[:60]}.outlines", op="object_outlines", inputs=step.inputs)
        for step in steps
        if step.op == "object_samples"
    ]
    return [*names, *(step.id for step in outlines)], outlines
