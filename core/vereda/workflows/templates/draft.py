"""The recipe that a template is writing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from vereda.engine.recipe import MAX_STEPS, Recipe, Step
from vereda.errors import LimitExceeded
from vereda.workflows.templates.slots import Given, Slot, input_names

Thing = TypeVar("Thing")


@dataclass(frozen=True)
class Workflow:
    recipe: Recipe
    """Its first output is what the study ends in, usually a comparison."""
    titles: dict[str, str]
    """What to call each output."""
    notes: tuple[str, ...]
    """What was left out for want of an input, or assumed."""
    inputs: dict[str, list[str]]
    """The recipe's names for the things in each slot."""

    def bind(self, filled: Mapping[str, Sequence[Thing]]) -> dict[str, Thing]:
        """The recipe's inputs, from what is in each slot. Some parameters leave a slot unused."""
        used = self.recipe.input_kinds()
        return {
            name: thing
            for slot, things in filled.items()
            for name, thing in zip(self.inputs[slot], things, strict=True)
            if name in used
        }


class Draft:
    def __init__(self, slots: Mapping[str, Slot], given: Mapping[str, Sequence[Given]]) -> None:
        self.inputs = input_names(slots, given)
        """The names in each slot. An optional slot that was not filled has none."""
        self.given = {
            name: one
            for slot, some in given.items()
            for name, one in zip(self.inputs[slot], some, strict=True)
        }
        """The title and bands of each input, by its name."""
        self.notes: list[str] = []
        self._steps: list[Step] = []
        self._titles: dict[str, str] = {}
        self._rows: list[tuple[str, str, str]] = []

    def add(
        self, step_id: str, op: str, params: Mapping[str, Any] | None = None, /, **inputs: Any
    ) -> str:
        self._steps.append(Step(id=step_id, op=op, inputs=inputs, params=dict(params or {})))
        return step_id

    def extend(self, steps: Iterable[Step]) -> None:
        self._steps += steps

    def show(self, step_id: str, title: str) -> None:
        """Keep a step's value as a result. A map gets its table of areas too."""
        self._titles[step_id] = title
        step = next(step for step in self._steps if step.id == step_id)
        if step.operation.output_kind() == "map":
            self._titles[self.add(f"{step_id}.areas", "areas", map=step_id)] = f"{title}, areas"

    def enter(self, map_step: str, features: str, method: str) -> None:
        """Give a map a row in `comparison`. Unless it is shown, only test pixels are mapped."""
        self._rows.append((map_step, features, method))

    def comparison(
        self,
        training: str = "training",
        test: str = "test",
        seed: int = 0,
        also_trained: Sequence[str] = (),
    ) -> str:
        """Judge the entered maps on the same test pixels, less any under `also_trained`."""
        maps, features, methods = map(list, zip(*self._rows, strict=True))
        params = {"features": features, "methods": methods, "seed": seed}
        return self.add(
            "comparison",
            "compare_maps",
            params,
            maps=maps,
            reference=test,
            training=[training, *also_trained],
        )

    def finished(self, last: str, title: str) -> Workflow:
        titles = {last: title} | {k: v for k, v in self._titles.items() if k != last}
        if len(self._steps) > MAX_STEPS:
            raise LimitExceeded(
                f"That makes {len(self._steps)} steps, and a recipe may have {MAX_STEPS}. "
                "Use fewer scenes."
            )
        whole = Recipe(steps=tuple(self._steps), outputs=tuple(titles))
        whole.input_kinds()
        needed = set(whole.lineage(*titles))
        steps = tuple(step for step in self._steps if step.id in needed)
        notes = tuple(dict.fromkeys(self.notes))
        return Workflow(Recipe(steps=steps, outputs=whole.outputs), titles, notes, self.inputs)
