"""Merge, rename or drop classes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field, StringConstraints

from vereda.assess.legends import legend_of
from vereda.classify.maps import redrawn
from vereda.engine import ClassMap, Context, Legend, LegendClass, Operation, Raster, Samples, local
from vereda.engine.legend import MAX_CODE
from vereda.errors import UnsuitableInput, listing

Label = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]
Changes = Annotated[
    dict[Label, Label | int | None],
    Field(
        max_length=1000,
        description="Each class to change, by name or code, and the class that it becomes: an old "
        "one, a new name, or nothing for nodata.",
    ),
]


def _find(legend: Legend, label: str | int) -> LegendClass | None:
    text = str(label)
    return legend.find(text) or (legend.find(int(text)) if text.isdecimal() else None)


def recoding(
    legend: Legend, changes: Mapping[str, str | int | None]
) -> tuple[Legend, dict[int, int]]:
    """The new legend, and the new code of each class that is kept. All changes apply at once."""
    targets = {old.code: new for label, new in changes.items() if (old := _find(legend, label))}
    new_codes, added = {}, Legend()
    for entry in legend.classes:
        target = targets.get(entry.code, entry.name)
        if target in (None, ""):
            continue
        kept = entry if entry.code not in targets else _find(legend, target) or _find(added, target)
        if kept is None:  # a new name takes over the code and colour of its first member
            numbered = str(target).isdecimal()
            wider = Legend.of(
                [*legend.classes, *(c for c in added.classes if c.code not in legend.codes)]
            )
            in_use = any(_find(legend, t) == entry for t in targets.values() if t is not None)
            if numbered or in_use:
                kept = _find(wider.including([int(target) if numbered else target]), target)
            else:
                kept = entry.model_copy(update={"name": target})
        assert kept is not None
        if added.find(kept.code) is None:
            added = Legend.of([*added.classes, kept])
        new_codes[entry.code] = kept.code
    return added, new_codes


def recode(class_map: Raster, changes: Mapping[str, str | int | None]) -> Raster:
    source, old = class_map.select([1]), legend_of(class_map)
    if unknown := [f"'{label}'" for label in changes if _find(old, label) is None]:
        raise UnsuitableInput(
            f"The map has no class {listing(unknown)}. Its classes are "
            f"{listing((entry.name for entry in old.classes), 30)}."
        )
    legend, new_codes = recoding(old, changes)
    if not new_codes:
        raise UnsuitableInput("That makes every class nodata. Keep at least one.")
    info = redrawn(class_map, legend)
    table = np.full(MAX_CODE + 2, info.nodata, info.dtype)
    table[list(new_codes)] = list(new_codes.values())
    return local(lambda block: table.take(block.filled(0, np.uint16)), source, info=info)


class Recode(Operation):
    """Merge, rename or drop a map's classes.

    Classes given the same new name become one. Those not named stay as they are.
    """

    name = "recode"
    title = "Recode"

    classes: Changes = {}  # noqa: RUF012 (pydantic copies it)

    def run(self, context: Context, map: ClassMap) -> ClassMap:
        return recode(map, self.classes)


class RecodeSamples(Operation):
    """Change the classes of samples as a map's were recoded, so that they can assess it.

    Sub-classes become their parents first. Samples of a dropped class keep it, since the map is
    wrong wherever it shows them as something else.
    """

    name = "recode_samples"
    title = "Recode samples"

    classes: Changes = {}  # noqa: RUF012

    def run(self, context: Context, samples: Samples) -> Samples:
        changes = {old: new for old, new in self.classes.items() if new not in (None, "")}
        legend, new_codes = recoding(samples.legend.of_map(), changes)
        codes = [new_codes[code] for code in samples.legend.map_codes(samples.codes).tolist()]
        return replace(samples, codes=np.array(codes, samples.codes.dtype), legend=legend)
