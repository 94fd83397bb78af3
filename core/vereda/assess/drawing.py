"""Draw a reference sample from a map of any size, a block at a time."""

import math
import secrets

import numpy as np

from vereda.assess.areas import areas_of, count_by_window
from vereda.assess.design import DesignOptions, plan_strata
from vereda.engine import Array, Context, Legend, Raster, Window
from vereda.engine.kernel import kernel
from vereda.engine.legend import MAX_CODE
from vereda.engine.reference import MAX_POINTS, UNLABELLED, Design, ReferenceSample, Stratum
from vereda.errors import LimitExceeded, UnsuitableInput

_SIDE_PX = 512  # fixed, so that a seed gives the same points whatever the context's blocks


def draw_sample(
    class_map: Raster,
    options: DesignOptions | None = None,
    map_name: str = "the map",
    legend: Legend | None = None,
    context: Context | None = None,
) -> ReferenceSample:
    """Pixels drawn without replacement, to be labelled in `legend` or the map's own classes."""
    options, context = options or DesignOptions(), context or Context()
    windows = list(class_map.grid.window.split(_SIDE_PX, _SIDE_PX))
    counts = count_by_window(class_map, windows, context.stage(0, 0.4))
    strata = plan_strata(areas_of(class_map, counts), options)
    codes, grid, context = class_map.select([1]), class_map.grid, context.stage(0.4, 1)
    assert grid.crs is not None
    assert class_map.info.legend is not None
    seed = secrets.randbelow(2**31) if options.seed is None else options.seed
    random, stratified = np.random.default_rng(seed), options.method == "stratified"

    spacing = None
    if options.method == "systematic":
        spacing = math.sqrt(sum(one.pixels for one in strata) / sum(one.points for one in strata))
        points = _on_lattice(codes, spacing, random, context)
    else:
        present = np.isin(class_map.info.legend.codes, [one.code for one in strata])
        pixels = counts[:, 0, present].T.astype(np.int64)
        points = _at_random(codes, windows, pixels, strata, stratified, random, context)
    if len(points) < 2:
        raise UnsuitableInput("The lattice missed the map's valid pixels. Ask for more points.")
    if len(points) > MAX_POINTS:
        raise LimitExceeded(f"The lattice has over {MAX_POINTS:,} points. Ask for a few less.")
    # In random order, a point's number says nothing of its stratum, and the first hundred
    # labelled are themselves a probability sample.
    rows, columns, mapped = random.permutation(points).T.tolist()
    design = Design(
        method=options.method,
        allocation=options.allocation if stratified else None,
        floor=options.floor if stratified and options.allocation == "floor" else None,
        spacing_px=spacing,
        target_standard_error=None if options.size else options.target_standard_error,
        seed=seed,
        map_name=map_name,
        strata=tuple(one.model_copy(update={"points": mapped.count(one.code)}) for one in strata),
        crs=grid.crs.wkt,
        transform=grid.transform[:6],
        height=grid.height,
        width=grid.width,
    )
    return ReferenceSample(
        design=design,
        rows=rows,
        columns=columns,
        strata=mapped,
        legend=(legend or class_map.info.legend).of_map(),
        labels=(UNLABELLED,) * len(rows),
    )


def _at_random(
    codes: Raster,
    windows: list[Window],
    counts: Array,
    strata: list[Stratum],
    stratified: bool,
    random: np.random.Generator,
    context: Context,
) -> Array:
    """(point, 3): row, column and class. `counts` is (stratum, window).

    Ranks are drawn first, then found: pixels are ranked by class, window, row and column.
    """
    present = [one.code for one in strata]
    ends = np.cumsum(counts)
    if stratified:
        starts = np.cumsum(counts.sum(axis=1)) - counts.sum(axis=1)
        drawn = zip(starts, strata, strict=True)
        ranks = np.concatenate([n + random.choice(s.pixels, s.points, False) for n, s in drawn])
    else:
        ranks = random.choice(ends[-1], sum(one.points for one in strata), replace=False)
    cells = np.searchsorted(ends, ranks, side="right")
    within = ranks - (ends - counts.ravel())[cells]
    classes, blocks = np.take(present, cells // len(windows)), cells % len(windows)

    def find(number: int) -> Array:
        block, here = codes.read(windows[number]), np.flatnonzero(blocks == number)
        here = here[np.argsort(classes[here], kind="stable")]  # a seed must keep its points
        order, found = np.argsort(ranks[here]), np.empty((len(here), 3), np.int64)
        values = block.filled(MAX_CODE + 1, np.uint16)[0]
        found[order] = _locate(values, classes[here[order]], within[here[order]])
        found[:, :2] += block.window[:2]
        return found

    return np.concatenate(list(context.map(find, np.unique(blocks).tolist())))


@kernel
def _locate(values: Array, classes: Array, ranks: Array) -> Array:
    """(point, 3), for points in order of class and then of rank among the class's pixels."""
    found, row, passed = np.empty((len(ranks), 3), np.int64), 0, 0
    for point in range(len(ranks)):
        code = np.uint16(classes[point])
        if point and classes[point] != classes[point - 1]:
            row = passed = 0
        while row < len(values) - 1:
            line, in_row = values[row], 0
            for column in range(len(line)):
                in_row += line[column] == code
            if passed + in_row > ranks[point]:
                break
            row, passed = row + 1, passed + in_row
        left, column = ranks[point] - passed, 0
        while column < values.shape[1] - 1 and (left or values[row, column] != code):
            left, column = left - (values[row, column] == code), column + 1
        found[point, 0], found[point, 1], found[point, 2] = row, column, code
    return found


def _on_lattice(
    codes: Raster, spacing: float, random: np.random.Generator, context: Context
) -> Array:
    """With a random start, a fractional spacing gives every pixel the same chance."""
    lines = [
        np.arange(random.uniform(0, spacing), length, spacing).astype(np.int64)
        for length in (codes.grid.height, codes.grid.width)
    ]

    def find(window: Window) -> Array:
        inside = [
            line[(line >= part.start) & (line < part.stop)]
            for line, part in zip(lines, window.slices, strict=True)
        ]
        rows, columns = (axis.ravel() for axis in np.meshgrid(*inside, indexing="ij"))
        if not rows.size:
            return np.empty((0, 3), np.int64)
        block, at = codes.read(window), (rows - window.row, columns - window.column)
        valid = block.valid[at]
        mapped = block.values[0][at][valid].astype(np.int64)
        return np.column_stack([rows[valid], columns[valid], mapped])

    windows = list(codes.grid.window.split(_SIDE_PX, _SIDE_PX))
    return np.concatenate(list(context.map(find, windows)))
