"""Make a report's map and tables from files, with no server."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from vereda.engine import Context, Raster, Table
from vereda.engine.evaluation import Evaluation
from vereda.engine.operation import Value
from vereda.engine.recipe import Recipe, Step
from vereda.engine.store import Store
from vereda.errors import InvalidRecipe
from vereda.report.content import Report, Source
from vereda.workflows.change import zone_estimate_recipe
from vereda.workflows.classification import assessment_recipe
from vereda.workflows.error_search import error_recipe
from vereda.workflows.trained_on import trained_on


def report_recipe(
    recipe: Recipe | None,
    test: str | None = None,
    design: str | None = None,
    polygons: str | None = None,
    zone_field: str = "name",
    training: str | None = None,
) -> tuple[Recipe, str]:
    """The recipe with the tables that a report adds, and the name of its map.

    The map is the recipe's last output that is one or, without a recipe, the input `map`. The
    other arguments name further inputs: test samples, a reference sample, zones, and training
    samples of which the recipe does not tell.
    """
    steps, outputs, map_name = dict[str, Step](), list[str](), "map"
    if recipe is not None:
        recipe.input_kinds()
        maps = [n for n in recipe.outputs if recipe.by_id[n].operation.output_kind() == "map"]
        if not maps:
            raise InvalidRecipe("A report is about a map. List one among the recipe's outputs.")
        steps, outputs, map_name = dict(recipe.by_id), list(recipe.outputs), maps[-1]

    def add(step: Step) -> None:
        steps[step.id] = step
        outputs.append(step.id)

    counted = [
        n for n in outputs if steps[n].op == "areas" and steps[n].sources("map") == [map_name]
    ]
    if not counted:
        add(Step(id="report.areas", op="areas", inputs={"map": map_name}))
    zones = polygons and "report.zones"
    if polygons and zones:
        named = {"field": zone_field}
        steps[zones] = Step(id=zones, op="zones", inputs={"shapes": polygons}, params=named)
        add(Step(id="report.by_zone", op="zone_areas", inputs={"map": map_name, "zones": zones}))
    assessed = None
    for op, reference in {"assess": test, "estimate": design}.items():
        if reference:
            assessed = _assessment(recipe, map_name, op, reference, training)
            steps |= {step.id: step for step in assessed.steps if step.id not in steps}
            outputs.append(assessed.outputs[0])
    if assessed and design and zones:
        add(zone_estimate_recipe(assessed, zones).steps[-1])
    if assessed is not None:
        *needed, errors, _ = error_recipe(assessed, zones).steps
        steps |= {step.id: step for step in needed if step.id not in steps}
        add(Step(id="report.errors", op=errors.op, inputs=errors.inputs, params=errors.params))
    used = Recipe(steps=tuple(steps.values()), outputs=tuple(outputs)).lineage(*outputs)
    return Recipe(
        steps=tuple(steps[n] for n in used if n in steps), outputs=tuple(outputs)
    ), map_name


def run_report(
    recipe: Recipe,
    map_name: str,
    inputs: Mapping[str, Value],
    names: Mapping[str, str],
    scratch: Path,
    context: Context | None = None,
) -> Report:
    """`names` are what the report calls the inputs. The map is kept in `scratch`."""
    evaluation = Evaluation(recipe, inputs, context, Store(scratch))
    evaluation.run({} if map_name in inputs else {map_name: scratch / "map.tif"})
    class_map = evaluation.value(map_name)
    assert isinstance(class_map, Raster)
    about_others = {step.id for step in recipe.steps if step.sources("map") not in ([], [map_name])}
    values = (evaluation.value(name) for name in recipe.outputs if name not in about_others)
    return Report(
        title=names.get(map_name, map_name),
        class_map=class_map,
        tables=[value for value in values if isinstance(value, Table)],
        recipe=recipe,
        sources={name: Source(names.get(name, name), value) for name, value in inputs.items()},
        notes=evaluation.notes(map_name),
    )


def _assessment(
    recipe: Recipe | None, map_name: str, op: str, reference: str, also_trained: str | None
) -> Recipe:
    inputs: dict[str, Any]
    if recipe is not None and op == "assess":
        *earlier, last = assessment_recipe(recipe, map_name, reference).steps
        step_id, inputs, training = last.id, last.inputs, last.sources("training")
    else:
        training, outlines = trained_on(recipe, map_name) if recipe else ([], [])
        earlier = [*(recipe.up_to(map_name).steps if recipe else ()), *outlines]
        step_id, inputs = f"report.{op}", {"map": map_name, "reference": reference}
    avoided = [*training, *filter(None, [also_trained])]
    step = Step(id=step_id, op=op, inputs=inputs | {"training": avoided})
    return Recipe(steps=(*earlier, step), outputs=(step_id,))
