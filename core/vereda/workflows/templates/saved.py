"""Any recipe is a template too: its inputs are the slots, and its steps hold the parameters."""

import re
from collections.abc import Mapping
from typing import Any

from vereda.engine.recipe import Recipe, Step
from vereda.errors import InvalidRecipe, listing
from vereda.workflows.templates.slots import Slot, Suits

_USUAL_NAMES = {"image": "scene", "shapes": "area"}


def portable(recipe: Recipe, keys: Mapping[str, str]) -> Recipe:
    """The recipe with plain names, no work twice, and the areas of a map that it ends in.

    `keys` are those of its inputs and steps. Names with one key become one.
    """
    kinds, tested = recipe.input_kinds(), _tested_on(recipe)
    by_key: dict[str, str] = {}
    taken: set[str] = set()

    def rename(name: str, plain: str) -> None:
        if keys[name] not in by_key:
            options = (f"{plain}{number if number > 1 else ''}" for number in range(1, 10**6))
            by_key[keys[name]] = next(one for one in options if one.casefold() not in taken)
            taken.add(by_key[keys[name]].casefold())

    for name, kind in kinds.items():
        plain = _without_key(name)
        if re.fullmatch(r"(scene|set|result)\d+|set\d+\..*|drawn", plain):  # named for an id
            plain = _USUAL_NAMES.get(kind, kind)
        rename(name, "test" if name in tested and kind == "samples" else plain)
    steps = []
    for step in recipe.steps:
        if keys[step.id] not in by_key:
            rename(step.id, _without_key(step.id))
            named = (step.id, *(source for _, source in step.links()))
            steps.append(step.renamed({name: by_key[keys[name]] for name in named}))
    outputs = [by_key[keys[name]] for name in recipe.outputs]
    if recipe.by_id[recipe.outputs[0]].operation.output_kind() == "map":
        areas = "areas" if "areas" not in taken else f"{outputs[0][:70]}.areas"
        steps.append(Step(id=areas, op="areas", inputs={"map": outputs[0]}))
        outputs.append(areas)
    return Recipe(steps=tuple(steps), outputs=tuple(outputs))


def slots_of(recipe: Recipe) -> dict[str, Slot]:
    tested, slots = _tested_on(recipe), {}
    for name, kind in recipe.input_kinds().items():
        suits: Suits | None = None
        if kind == "samples":
            suits = "test" if name in tested else "training"
        elif kind == "image":
            suits = _imagery_for(name)
        slots[name] = Slot(kind=kind, title=re.sub(r"[._]", " ", name).capitalize(), suits=suits)
    return slots


def with_changes(recipe: Recipe, params: Mapping[str, Any]) -> Recipe:
    """`params` holds, by step, the parameters to change. The rest stay as they were saved."""
    if unknown := params.keys() - recipe.by_id.keys():
        known = listing(recipe.by_id, 20)
        raise InvalidRecipe(f"The recipe has no step {listing(sorted(unknown))}. It has {known}.")
    if not all(isinstance(changes, Mapping) for changes in params.values()):
        raise InvalidRecipe('Give the parameters by step, such as {"model": {"trees": 200}}.')
    steps = (
        Step(id=s.id, op=s.op, inputs=s.inputs, params={**s.params, **params.get(s.id, {})})
        for s in recipe.steps
    )
    return Recipe(steps=tuple(steps), outputs=recipe.outputs)


def _without_key(name: str) -> str:
    return re.sub(r"-[0-9a-f]{12}$", "", name)[:70]


def _tested_on(recipe: Recipe) -> set[str]:
    """What the recipe reads as a reference, directly or once it has been recoded."""
    names = {name for step in recipe.steps for name in step.sources("reference")}
    for step in reversed(recipe.steps):
        if step.id in names and step.op == "recode_samples":
            names.update(step.sources("samples"))
    return names


def _imagery_for(name: str) -> Suits | None:
    slot, _, number = name.partition(".")
    if slot == "masks":
        return None
    return (
        "pan" if slot == "pan" else "radar" if slot == "radar" else "dates" if number else "optical"
    )
