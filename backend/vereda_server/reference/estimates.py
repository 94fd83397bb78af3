"""Freeze a reference sample, and plan what is estimated from it."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import select

from vereda.classify.recode import recoding
from vereda.engine import Legend
from vereda.engine.context import digest
from vereda.engine.legend import name_key
from vereda.engine.recipe import Recipe, Step
from vereda.formats.reference_files import save_design
from vereda.workflows.classification import recodes_of
from vereda.workflows.trained_on import trained_on
from vereda_server.access import Access
from vereda_server.models import Reference, Result
from vereda_server.plans import Plan, ReferenceSource, Source
from vereda_server.reference.labels import labels_by_point, load_sample


def reference_snapshot(access: Access, reference: Reference) -> ReferenceSource:
    revision = reference.revision  # first, so that a label in between makes the result stale
    sample = load_sample(reference, labels_by_point(access.session, reference))
    key = digest(sample.model_dump(mode="json"))
    save_design(sample, access.files.store().path(key, "table"))
    return ReferenceSource(key=key, reference_sample_id=reference.id, revision=revision)


def estimate_plan(access: Access, reference: Reference, maps: Sequence[Result]) -> Plan:
    """One map's estimate, or the differences between several."""
    plans = {f"map{n}": Plan.model_validate(one.plan) for n, one in enumerate(maps, 1)}
    renames = [_renames(access, reference, one) for one in maps]
    links: dict[str, Any] = {"reference": "reference"}
    if len(maps) == 1:
        links["map"] = "map1"
        step = Step(id="estimate", op="estimate", inputs=links, params={"rename": renames[0]})
    else:
        links["maps"] = [*plans]
        params = {"renames": renames, "names": [one.name for one in maps]}
        step = Step(id="differences", op="map_differences", inputs=links, params=params)
    recipe = Recipe(steps=(step,), outputs=(step.id,))
    inputs: dict[str, Source | Plan] = {"reference": reference_snapshot(access, reference)}
    plan = Plan.joining(recipe, inputs | plans)
    *earlier, last = plan.recipe.steps
    training, outlines = trained_on(plan.recipe, last.id)
    step = Step(
        id=last.id, op=last.op, inputs=last.inputs | {"training": training}, params=last.params
    )
    return plan.following(Recipe(steps=(*earlier, *outlines, step), outputs=(step.id,)))


def _renames(access: Access, reference: Reference, assessed: Result) -> dict[str, str]:
    """Follow the sample's classes through the project's renamings and the map's recodings."""
    plan, legend = Plan.model_validate(assessed.plan), Legend.model_validate(reference.legend)
    source = access.session.scalar(select(Result.plan).filter_by(id=reference.map_id))
    sampled = Plan.model_validate(source) if source else plan
    shown = {name_key(entry["name"]) for entry in assessed.legend or ()}
    names = {one.code: one.name for one in legend.classes}
    for class_id, then in sampled.class_names.items():
        if (entry := legend.find(then)) and name_key(then) not in shown:
            names[entry.code] = plan.class_names.get(class_id, then)
    earlier = recodes_of(sampled.recipe, sampled.recipe.outputs[0])
    for params in recodes_of(plan.recipe, assessed.step):
        if params in earlier and all(name_key(name) in shown for name in names.values()):
            continue  # the points were labelled in the recoded classes
        current = Legend.of(legend[c].model_copy(update={"name": n}) for c, n in names.items())
        changes = {old: new for old, new in params["classes"].items() if new not in (None, "")}
        recoded, codes = recoding(current, changes)
        names = {code: recoded[codes[code]].name for code in names}
    return {legend[code].name: name for code, name in names.items() if name != legend[code].name}
