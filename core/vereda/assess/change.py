"""What became of each class between two maps."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from pydantic import Field

from vereda.assess.legends import legend_of
from vereda.engine import (
    Array,
    Block,
    ClassMap,
    Context,
    Grid,
    Legend,
    LegendClass,
    Operation,
    Raster,
    Table,
    Window,
    local,
)
from vereda.engine.align import pixel_sides
from vereda.engine.ground import Ground
from vereda.engine.legend import MAX_CLASSES, MAX_CODE
from vereda.engine.values import Cell
from vereda.engine.warp import warp
from vereda.errors import LimitExceeded, UnsuitableInput, listing
from vereda.prepare.mask import ClassRef, class_codes

_NO_OVERLAP = "The two maps have no mapped pixel in common. Choose maps of the same place."


class ChangeMatrix(Table):
    """Hectares by counting pixels. Either map's errors appear in them as change."""

    type: Literal["change_matrix"] = "change_matrix"
    classes: list[str]
    colours: list[str]
    matrix_ha: list[list[float]] = Field(description="Rows are before, and columns after.")
    before_ha: list[float]
    after_ha: list[float]
    loss_ha: list[float]
    gain_ha: list[float]
    changed_ha: float
    total_ha: float

    def rows(self) -> list[list[Cell]]:
        by_class = zip(self.classes, self.matrix_ha, self.before_ha, self.loss_ha, strict=True)
        body: list[list[Cell]] = [[name, *row, total, loss] for name, row, total, loss in by_class]
        return [
            ["Before (rows) \\ After (columns), ha", *self.classes, "Total before", "Loss"],
            *body,
            ["Total after", *self.after_ha, self.total_ha],
            ["Gain", *self.gain_ha, None, self.changed_ha],
            [],
            ["Basis", "Pixel counts. Either map's errors appear in them as change."],
        ]


@dataclass(frozen=True, eq=False)
class MapPair:
    """Two maps on one grid, with one legend."""

    maps: tuple[Raster, Raster]
    legend: Legend
    places: tuple[Array, Array]
    """For each map: from its own codes to positions in `legend`."""
    notes: tuple[str, ...]

    @classmethod
    def of(cls, before: Raster, after: Raster) -> "MapPair":
        legend, places, notes = _shared_legend(legend_of(before), legend_of(after))
        grid, remarks = _shared_grid(before.grid, after.grid)
        first, second = before.info.acquisition.date, after.info.acquisition.date
        if first and second and first > second:
            notes.append(
                f"The map given as the earlier one is of {first}, and the other of {second}, so "
                "loss and gain run backwards in time. Swap the maps, or correct the scenes' dates."
            )
        maps = warp(before.select([1]), grid), warp(after.select([1]), grid)
        return cls(maps, legend, places, (*notes, *remarks))

    def cells(self, before: Block, after: Block) -> Array:
        """Each pixel's cell of the from-to matrix, counted along the rows."""
        rows, columns = (
            places[block.filled(0, np.uint16)[0]]
            for places, block in zip(self.places, (before, after), strict=True)
        )
        return np.asarray(rows * len(self.legend.classes) + columns)

    def hectares(self, context: Context) -> tuple[Array, float]:
        """The from-to matrix, and the area that only one of the maps shows."""
        size, ground = len(self.legend.classes), Ground(self.maps[0].grid)

        def count(window: Window) -> tuple[Array, float]:
            before, after = (one.read(window) for one in self.maps)
            both, areas = before.valid & after.valid, ground.pixel_areas_m2(window)
            cells = np.bincount(self.cells(before, after)[both], areas[both], size**2)
            return cells, areas[before.valid ^ after.valid].sum()

        matrix, lone = np.zeros(size**2), 0.0
        for cells, area in context.map(count, context.windows(self.maps[0])):
            matrix, lone = matrix + cells, lone + area
        if not matrix.any():
            raise UnsuitableInput(_NO_OVERLAP)
        return matrix.reshape(size, size) / 1e4, lone / 1e4


def change_matrix(before: Raster, after: Raster, context: Context | None = None) -> ChangeMatrix:
    pair = MapPair.of(before, after)
    matrix, lone = pair.hectares(context or Context())
    changes = matrix - np.diag(np.diagonal(matrix))
    gaps = [f"Left out, nodata on one of the maps: {lone:,.2f} ha."] if lone else []
    return ChangeMatrix(
        notes=(*pair.notes, *gaps),
        classes=[entry.name for entry in pair.legend.classes],
        colours=[entry.colour for entry in pair.legend.classes],
        matrix_ha=matrix.tolist(),
        before_ha=matrix.sum(axis=1).tolist(),
        after_ha=matrix.sum(axis=0).tolist(),
        loss_ha=changes.sum(axis=1).tolist(),
        gain_ha=changes.sum(axis=0).tolist(),
        changed_ha=changes.sum(),
        total_ha=matrix.sum(),
    )


def loss_and_gain(pair: MapPair, codes: list[int]) -> Raster:
    """Four classes, whatever the legend. `codes` count as one class."""
    name = listing(pair.legend[code].name for code in sorted(set(codes)))[:180]
    classes = [
        (f"Loss of {name}", "#d55e00"),
        (f"Gain of {name}", "#56b4e9"),
        (f"Stable {name}", "#009e73"),
        ("Stable other", "#e3ddcf"),
    ]
    inside = np.isin(pair.legend.codes, codes)
    outcomes = np.where(inside[:, None], np.where(inside, 3, 1), np.where(inside, 2, 4))
    legend = Legend.of(
        LegendClass(code=code, name=title, colour=colour)
        for code, (title, colour) in enumerate(classes, 1)
    )
    return _mapped(pair, outcomes, legend)


def from_to(pair: MapPair, occurring: Array) -> Raster:
    """A class for each cell of the matrix that `occurring` marks. Stable ground is pale."""
    if occurring.sum() > MAX_CLASSES:
        raise LimitExceeded(
            f"The maps differ in {occurring.sum():,} ways, and a map holds {MAX_CLASSES:,} "
            "classes. Map the loss and gain of one class, or merge classes first."
        )
    pairs = [[pair.legend.classes[n] for n in cell] for cell in np.argwhere(occurring)]
    names = [
        f"Stable {old.name[:190]}" if old is new else f"{old.name[:98]} to {new.name[:98]}"
        for old, new in pairs
    ]
    vivid = Legend().including(range(1, len(pairs) + 1))
    legend = Legend.of(
        LegendClass(code=code, name=name, colour=_pale(old) if old is new else vivid[code].colour)
        for code, (name, (old, new)) in enumerate(zip(names, pairs, strict=True), 1)
    )
    return _mapped(pair, np.cumsum(occurring) * occurring.ravel(), legend)


class Change(Operation):
    """Map what became of each class between two maps.

    This is post-classification comparison (Singh 1989). Classes are matched by name. Either map's
    errors appear as change, so estimate the areas from a reference sample on the result.
    """

    name = "change"
    title = "Change between two maps"

    focus: tuple[ClassRef, ...] = Field(
        default=(),
        max_length=MAX_CLASSES,
        description="Map only the loss and gain of these classes, taken together. Default: a "
        "class for each from-to pair that occurs.",
    )

    def run(self, context: Context, before: ClassMap, after: ClassMap) -> ClassMap:
        pair = MapPair.of(before, after)
        codes = class_codes(pair.legend, self.focus)
        found = context.fit("pairs", lambda: {"occurring": pair.hectares(context)[0] > 0})
        return loss_and_gain(pair, codes) if codes else from_to(pair, found["occurring"])


class MeasureChange(Operation):
    """Count the hectares that went from each class to each other class.

    Rows are the earlier map and columns the later. Where the projection distorts area, pixels are
    measured on the ellipsoid.
    """

    name = "change_matrix"
    title = "From-to matrix"

    def run(self, context: Context, before: ClassMap, after: ClassMap) -> ChangeMatrix:
        return change_matrix(before, after, context)


def _mapped(pair: MapPair, outcomes: Array, legend: Legend) -> Raster:
    info = replace(pair.maps[1].info.class_map(legend), notes=pair.notes)
    codes = outcomes.astype(info.dtype).ravel()
    return local(lambda *blocks: codes[pair.cells(*blocks)], *pair.maps, info=info)


def _pale(entry: LegendClass) -> str:
    return "#" + bytes(255 - (255 - part) * 2 // 5 for part in entry.rgb).hex()


def _shared_legend(before: Legend, after: Legend) -> tuple[Legend, tuple[Array, Array], list[str]]:
    """By name or, where a map has only codes, by code."""
    sides = before.of_map(), after.of_map()
    named = [any(entry.name != str(entry.code) for entry in side.classes) for side in sides]
    first, second = sides[::-1] if named == [False, True] else sides
    labels: dict[int, int | str] = {
        c.code: c.name if all(named) else c.code for c in second.classes
    }
    if not any(first.find(label) for label in labels.values()):
        raise UnsuitableInput(
            f"The maps share no class: one has {listing(c.name for c in before.classes)}, and the "
            f"other {listing(c.name for c in after.classes)}. Recode one to the other's names."
        )
    legend = first.including(labels.values())
    own = {code: code for code in first.codes}
    matched = {code: found.code for code, label in labels.items() if (found := legend.find(label))}
    notes = []
    if any(named) and not all(named):
        notes.append("One map has no class names, so the classes were matched by code.")
    if lone := set(own) ^ set(matched.values()):
        notes.append(
            "In only one map's legend, so all of it counts as change: "
            f"{listing((legend[code].name for code in sorted(lone)), 20)}."
        )
    places = np.zeros((2, MAX_CODE + 2), np.int32)
    recodings = (own, matched) if first is sides[0] else (matched, own)
    for table, whole, codes in zip(places, (before, after), recodings, strict=True):
        shared = [codes[code] for code in whole.map_codes(whole.codes).tolist()]
        table[whole.codes] = np.searchsorted(legend.codes, shared)
    return legend, (places[0], places[1]), notes


def _shared_grid(before: Grid, after: Grid) -> tuple[Grid, list[str]]:
    """The part of the finer grid that both cover, so that no mapped pixel is dropped."""
    if before.matches(after):
        return before, []
    finer = math.prod(pixel_sides(after, before.crs)) < 0.98 * math.prod(
        pixel_sides(before, before.crs)
    )
    kept, moved = (after, before) if finer else (before, after)
    columns, rows = kept.to_pixels(*moved.outline(), moved.crs)
    if not np.isfinite([columns, rows]).all():
        columns, rows = np.array([0, kept.width]), np.array([0, kept.height])
    top, left = math.floor(rows.min() + 1e-3), math.floor(columns.min() + 1e-3)
    bottom, right = math.ceil(rows.max() - 1e-3), math.ceil(columns.max() - 1e-3)
    shared = Window(top, left, bottom - top, right - left).overlap(kept.window)
    if not shared.size:
        raise UnsuitableInput(_NO_OVERLAP)
    notes = ["Only the ground that both maps cover is compared."]
    if kept.locate(moved) is None:
        notes.append(
            f"The maps' pixels do not coincide, so the {'earlier' if finer else 'later'} one "
            f"({moved}) was resampled to the other's grid by nearest neighbour. Strips of up to "
            "one of its pixels along class boundaries may show false change."
        )
    return kept.part(shared), notes
