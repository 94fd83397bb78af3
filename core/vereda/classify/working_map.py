"""The map that the hierarchical procedure fills in, from its empty start to its finish.

It is a class map with three further classes, for the pixels that are still open. They are known by
name, so a working map can be saved and taken up again.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from vereda.assess.areas import Areas, class_areas
from vereda.assess.legends import legend_of
from vereda.classify.apply import UNCLASSIFIED
from vereda.classify.maps import redrawn
from vereda.classify.matching import without_quality_bands
from vereda.engine import (
    Array,
    Block,
    ClassMap,
    Context,
    Image,
    Legend,
    LegendClass,
    Operation,
    Raster,
    local,
)
from vereda.engine.align import onto, overlaps
from vereda.engine.legend import MAX_CLASSES, MAX_CODE, ClassName, name_key
from vereda.engine.values import Arrays
from vereda.errors import NeedsNativePixels, UnsuitableInput

UNASSIGNED, SELECTED, MIXED = OPEN = "(unassigned)", "(selected)", "(mixed)"
Among = Annotated[
    Literal["unassigned", "selected", "mixed"],
    Field(description="Every pixel without a class, or only those marked (selected) or (mixed)."),
]
_POOLS = {"unassigned": OPEN, "selected": (SELECTED,), "mixed": (MIXED,)}
_EMPTY = Legend.of(
    LegendClass(code=code, name=name, colour=colour)
    for code, name, colour in zip((1, 2, 3), OPEN, ("#bbbbbb", "#ff2fd0", "#555555"), strict=True)
)
_GLANCE_PIXELS = 1_000_000


def code_of(legend: Legend, name: str) -> int:
    entry = legend.find(name)
    assert entry is not None
    return entry.code


def laid_over(image: Raster, class_map: Raster) -> Raster:
    """The image on the map's grid."""
    if image.grid.matches(class_map.grid):
        return image
    if not overlaps(image.grid, class_map.grid) and not overlaps(class_map.grid, image.grid):
        raise UnsuitableInput("A layer lies outside the map. Choose one of the same place.")
    return onto(image, class_map.grid)


def only_among(image: Raster, working: Raster, among: Among) -> Raster:
    """The image, with gaps wherever a step could not change the working map."""
    image, in_pool = laid_over(image, working), _holding(legend_of(working), _POOLS[among])

    def apply(block: Block, so_far: Block) -> Array:
        return np.where(in_pool(so_far), block.floats(), np.float32(np.nan))

    return local(apply, image, working.select([1]), info=image.info.image(image.bands))


def assign(
    working: Raster,
    image: Raster,
    among: Among,
    labels: Sequence[str | None],
    choose: Callable[[Block], Array],
) -> Raster:
    """Give open pixels the label at the position that `choose` returns for each, or none for -1.

    The block that it is given has gaps outside the pool. A pixel that gets no label stays as it
    was, except that it is no longer selected.
    """
    legend = legend_of(working).including([*OPEN, *filter(None, labels)])
    info = redrawn(working, legend)
    codes = np.array([code_of(legend, label) if label else -1 for label in (*labels, None)])
    in_pool = _holding(legend, _POOLS[among])
    selected, unassigned = code_of(legend, SELECTED), code_of(legend, UNASSIGNED)

    def apply(old: Block, block: Block) -> Array:
        new: Array = old.values[0].astype(info.dtype)
        pool = in_pool(old)
        if pool.any():
            new[pool & (new == selected)] = unassigned
            chosen = codes[choose(Block(block.values, block.band_valid & pool, block.window))]
            np.copyto(new, chosen, "unsafe", pool & (chosen >= 0))
        return new

    return local(apply, working.select([1]), laid_over(image, working), info=info, gaps="band")


def _holding(legend: Legend, names: Iterable[str]) -> Callable[[Block], Array]:
    table = np.zeros(MAX_CODE + 2, bool)
    table[[entry.code for name in names if (entry := legend.find(name))]] = True
    return lambda block: table.take(block.filled(0, np.uint16)[0]) & block.valid


class StartMap(Operation):
    """Start the hierarchical procedure, with every pixel of the image (unassigned).

    Thresholds, rule trees and labelled clusters then fill the map in. None of them changes a pixel
    that already has a class. After Lu et al. (2012).
    """

    name = "start_map"
    title = "Start a map"

    def run(self, context: Context, image: Image) -> ClassMap:
        image = without_quality_bands(image)
        info = image.info.class_map(_EMPTY)
        return local(lambda block: block.band_valid.any(axis=0), image, info=info, gaps="own")


class FinishMap(Operation):
    """End the hierarchical procedure with an ordinary class map."""

    name = "finish_map"
    title = "Finish a map"

    rest: ClassName | None = Field(
        default=UNCLASSIFIED,
        description="The class of the pixels that still have none. Null makes them nodata.",
    )
    classes: tuple[LegendClass, ...] = Field(
        default=(),
        max_length=MAX_CLASSES,
        description="Codes, colours and parents for the classes, matched by name.",
    )

    def run(self, context: Context, map: ClassMap) -> ClassMap:
        source, old, notes = map.select([1]), legend_of(map), []
        names = {c.code: c.name for c in old.classes if name_key(c.name) not in OPEN}
        if self.rest and context.fit("open", lambda: _any_open(source, context))["found"]:
            names |= {c.code: self.rest for c in old.classes if c.code not in names}
            notes.append(f"The pixels that no step assigned are mapped as {self.rest}.")
        try:
            known = Legend.of(self.classes)
        except ValueError as error:
            raise UnsuitableInput(
                "Give each class its own code, and only parents that are in the list."
            ) from error
        known = _with_grey_rest(known.including(names.values()), known)
        codes = known.map_codes([code_of(known, name) for name in names.values()])
        info = replace(redrawn(map, known.only(codes)), notes=tuple(notes))
        table = np.full(MAX_CODE + 2, info.nodata, info.dtype)
        table[list(names)] = codes
        return local(lambda block: table.take(block.filled(0, np.uint16)), source, info=info)


def _with_grey_rest(legend: Legend, given: Legend) -> Legend:
    rest = None if given.find(UNCLASSIFIED) else legend.find(UNCLASSIFIED)
    grey = {"colour": _EMPTY[1].colour}
    return Legend.of(c.model_copy(update=grey) if c is rest else c for c in legend.classes)


def _any_open(working: Raster, context: Context) -> Arrays:
    is_open = _holding(legend_of(working), OPEN)
    found = context.map(lambda w: is_open(working.read(w)).any(), context.windows(working))
    return {"found": np.array(any(found))}


def at_a_glance(raster: Raster) -> Raster:
    """About a million pixels from the overviews, for figures that must follow each edit."""
    factor = math.ceil(math.sqrt(raster.grid.window.size / _GLANCE_PIXELS))
    with suppress(NeedsNativePixels):
        return raster.coarser(factor) if factor > 1 else raster
    return raster


class QuickAreas(Operation):
    """Estimate class areas from overviews, such as how much of a map is still unassigned.

    They are exact on a map of up to a million pixels.
    """

    name = "quick_areas"
    title = "Estimate class areas"

    def run(self, context: Context, map: ClassMap) -> Areas:
        glance = at_a_glance(map)
        notes = () if glance is map else ("Estimated from overviews.",)
        return class_areas(glance, context).model_copy(update={"notes": notes})
