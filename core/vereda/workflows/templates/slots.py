"""The places in a template for the user's scenes and samples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from vereda.engine import Band
from vereda.engine.operation import Port
from vereda.errors import InvalidRecipe, listing

MAX_IN_SLOT = 100
Suits = Literal["optical", "pan", "radar", "dates", "training", "test"]


class Slot(Port):
    title: str
    description: str = ""
    suits: Suits | None = Field(default=None, description="What to fill it with at first.")


TRAINING = Slot(kind="samples", title="Training samples", suits="training")
TEST = Slot(
    kind="samples",
    title="Test samples",
    description="Every map is judged on these.",
    suits="test",
)


@dataclass(frozen=True)
class Given:
    """What a template knows of an input before any pixel is read."""

    title: str = ""
    bands: tuple[Band, ...] = ()


def input_names(
    slots: Mapping[str, Slot], given: Mapping[str, Sequence[object]]
) -> dict[str, list[str]]:
    """What the recipe calls each thing in each slot: `scene`, or `dates.1` and `dates.2`."""
    if unknown := given.keys() - slots.keys():
        raise InvalidRecipe(
            f"The template has no input {listing(sorted(unknown))}. It takes {listing(slots, 20)}."
        )
    names = {}
    for name, slot in slots.items():
        count, most = len(given.get(name, ())), MAX_IN_SLOT if slot.many else 1
        if not count and not slot.optional:
            raise InvalidRecipe(f"The template needs its input '{name}' ({slot.title}).")
        if count > most:
            raise InvalidRecipe(f"The input '{name}' takes at most {most}, and was given {count}.")
        names[name] = [f"{name}.{n + 1}" if slot.many else name for n in range(count)]
    return names
