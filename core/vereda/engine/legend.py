"""Classes, with their codes, names and colours."""

import colorsys
import unicodedata
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field, StringConstraints, model_validator

from vereda.engine.bands import Frozen
from vereda.errors import LimitExceeded, UnsuitableInput

MAX_CODE = 65534
MAX_CLASSES = 1000
Code = Annotated[int, Field(ge=0, le=MAX_CODE)]
ClassName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Colour = Annotated[str, StringConstraints(pattern=r"^#[0-9a-fA-F]{6}$", to_lower=True)]

# From the colour-blind-safe schemes of Okabe and Ito, and of Paul Tol.
_PALETTE = (
    "#009e73", "#e69f00", "#0072b2", "#d55e00", "#f0e442", "#cc79a7",
    "#56b4e9", "#332288", "#999933", "#882255", "#88ccbb", "#777777",
)  # fmt: skip
# Readers expect blue water and green forest, so such names get those colours while they are free.
_CUSTOMARY = {
    "#0072b2": ("water", "água", "agua", "river", "lake"),
    "#009e73": ("forest", "floresta", "bosque", "tree", "wood"),
    "#d55e00": ("urban", "built", "building", "developed", "impervious", "artificial"),
    "#f0e442": ("grass", "pasture", "herbaceous"),
    "#e69f00": ("crop", "agricultur"),
    "#999933": ("shrub", "savann", "cerrado"),
    "#777777": ("road",),
}


class LegendClass(Frozen):
    code: Code
    name: ClassName
    colour: Colour
    parent: Code | None = Field(default=None, description="The map class that it is recoded to.")

    @property
    def rgb(self) -> tuple[int, ...]:
        return tuple(bytes.fromhex(self.colour[1:]))


class Legend(Frozen):
    """Classes in code order. One with a parent is trained apart and mapped as that parent."""

    classes: tuple[LegendClass, ...] = Field(default=(), max_length=MAX_CLASSES)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.codes != sorted(set(self.codes)):
            raise ValueError("class codes must be distinct and ascending")
        top_level = {entry.code for entry in self.classes if entry.parent is None}
        for entry in self.classes:
            if entry.parent is not None and entry.parent not in top_level:
                raise ValueError(f"the parent of '{entry.name}' must be a class without a parent")
        return self

    @classmethod
    def of(cls, classes: Iterable[LegendClass]) -> "Legend":
        return cls(classes=tuple(sorted(classes, key=lambda entry: entry.code)))

    @property
    def codes(self) -> list[int]:
        return [entry.code for entry in self.classes]

    @cached_property
    def _by_code(self) -> dict[int, LegendClass]:
        return {entry.code: entry for entry in self.classes}

    @cached_property
    def _by_name(self) -> dict[str, LegendClass]:
        return {name_key(entry.name): entry for entry in self.classes}

    def __getitem__(self, code: int) -> LegendClass:
        return self._by_code[int(code)]

    def find(self, label: int | str) -> LegendClass | None:
        """The class with this code, or this name in any letter case."""
        if isinstance(label, str):
            return self._by_name.get(name_key(label))
        return self._by_code.get(label)

    def including(self, labels: Iterable[int | str]) -> "Legend":
        """Add a class for each code or name that is new. The order of `labels` does not matter."""
        new = {label for label in labels if self.find(label) is None}
        codes = sorted(label for label in new if not isinstance(label, str))
        spellings = sorted((label for label in new if isinstance(label, str)), reverse=True)
        names = [name for _, name in sorted({name_key(n): n for n in spellings}.items())]
        if len(self.classes) + len(codes) + len(names) > MAX_CLASSES:
            raise LimitExceeded(
                f"That makes more than {MAX_CLASSES:,} classes. Check that the class field is the "
                "one that holds the land cover."
            )
        first_free = max([0, *self.codes, *codes]) + 1
        added = [(code, str(code)) for code in codes] + list(enumerate(names, first_free))
        for code, name in added:
            if not 0 <= code <= MAX_CODE or len(name) > 200:
                raise UnsuitableInput(
                    f"'{name[:60]}' cannot be a class. Use a code from 0 to {MAX_CODE}, or a name "
                    "of at most 200 characters."
                )
        colours = _free_colours([name for _, name in added], {c.colour for c in self.classes})
        entries = [
            LegendClass(code=code, name=name, colour=colour)
            for (code, name), colour in zip(added, colours, strict=True)
        ]
        return Legend.of([*self.classes, *entries])

    def only(self, codes: Iterable[int]) -> "Legend":
        """These classes and their parents."""
        kept = {int(code) for code in codes}
        kept |= {parent for code in kept if (parent := self[code].parent) is not None}
        return Legend.of(self[code] for code in kept)

    def map_codes(self, codes: ArrayLike) -> NDArray[np.int64]:
        """Replace each sub-class's code by its parent's."""
        table = np.arange(MAX_CODE + 1)
        for entry in self.classes:
            if entry.parent is not None:
                table[entry.code] = entry.parent
        return table[np.asarray(codes, np.int64)]

    def of_map(self) -> "Legend":
        """The classes that appear on a map."""
        return Legend.of(entry for entry in self.classes if entry.parent is None)

    @property
    def storage(self) -> tuple[np.dtype[np.generic], int]:
        """The narrowest raster type that keeps the codes unchanged, and a free nodata value."""
        codes = self.codes
        nodata = 0 if 0 not in codes else 255 if max(codes) < 255 else MAX_CODE + 1
        return np.min_scalar_type(max([nodata, *codes])), nodata


def name_key(name: str) -> str:
    """Names that differ only in letter case, spacing or Unicode form are one class."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _free_colours(names: list[str], taken: set[str]) -> list[str]:
    chosen: dict[str, str] = {}
    for colour, words in _CUSTOMARY.items():
        fitting = [name for name in names if name not in chosen and name.lower().startswith(words)]
        if fitting and colour not in taken:
            chosen[fitting[0]] = colour
    used = taken | set(chosen.values())
    spare = [colour for colour in _PALETTE if colour not in used]
    for turn in range(len(used), len(used) + len(names)):  # hues a golden angle apart
        rgb = colorsys.hsv_to_rgb(turn * 0.381966 % 1, 0.6, 0.9 - 0.2 * (turn % 3))
        spare.append("#" + bytes(round(255 * part) for part in rgb).hex())
    return [chosen.get(name) or spare.pop(0) for name in names]
