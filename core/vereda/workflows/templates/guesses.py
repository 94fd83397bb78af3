"""A first choice of scenes for a template's slots."""

import datetime
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from vereda.engine import Band
from vereda.workflows.templates.bands import POLARISATIONS, reflective, roles_of
from vereda.workflows.templates.slots import MAX_IN_SLOT, Slot


@dataclass(frozen=True)
class Candidate:
    id: int
    name: str
    bands: Sequence[Band]
    date: datetime.date | None

    @property
    def is_stack(self) -> bool:
        return len({band.date for band in self.bands} - {None}) > 1

    @property
    def is_optical(self) -> bool:
        return len(reflective(self.bands)) >= 3 and not self.is_stack

    @property
    def is_mask(self) -> bool:
        return "mask" in self.name.casefold()


def guess_scenes(slots: Mapping[str, Slot], scenes: Sequence[Candidate]) -> dict[str, list[int]]:
    """The ids for each slot of images. Earlier scenes come first, and none fills two like slots."""
    usable = [scene for scene in scenes if not scene.is_mask]
    pools = {
        "optical": [scene for scene in usable if scene.is_optical],
        "pan": [scene for scene in usable if roles_of(scene.bands) == {"pan"}],
        "radar": [scene for scene in usable if roles_of(scene.bands) & {*POLARISATIONS}],
        "dates": _series(usable),
    }
    guesses = {}
    for name, slot in slots.items():
        if slot.suits in pools:
            pool, count = pools[slot.suits], MAX_IN_SLOT if slot.many else 1
            guesses[name] = [scene.id for scene in pool[:count]]
            del pool[:count]
        elif name == "masks":
            guesses[name] = [scene.id for scene in scenes if scene.is_mask][:MAX_IN_SLOT]
    return guesses


def _series(scenes: Sequence[Candidate]) -> list[Candidate]:
    """A stack of dates, or else the largest group of dated scenes with the same bands and units."""
    if stacks := [scene for scene in scenes if scene.is_stack]:
        return stacks[:1]
    alike = defaultdict(list)
    for scene in scenes:
        if scene.is_optical and scene.date:
            alike[tuple((band.role, band.units) for band in scene.bands)].append(scene)
    largest = max(alike.values(), key=len, default=[])
    return sorted(largest, key=lambda scene: str(scene.date)) if len(largest) > 1 else []
