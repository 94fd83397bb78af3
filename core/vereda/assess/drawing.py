"""Draw a reference sample from a map of any size, a block at a time."""

import math
import secrets

import numpy as np

from vereda.assess.areas import class_areas
from vereda.assess.design import DesignOptions, plan_strata
from vereda.engine import Array, Context, Legend, Raster, Window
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
    strata = plan_strata(class_areas(class_map, context.stage(0, 0.4)), options)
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
        points = _at_random(codes, strata, stratified, random, context)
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
    strata: list[Stratum],
    stratified: bool,
    random: np.random.Generator,
    context: Context,
) -> Array:
    """(point, 3): row, column and class. Ranks are drawn first, then found in their blocks."""
    windows = list(codes.grid.window.split(_SIDE_PX, _SIDE_PX))
    present = [one.code for one in strata]

    def count(window: Window) -> Array:
        block = codes.read(window)
        found = block.values[0][block.valid].astype(np.intp)
        return np.bincount(found, minlength=present[-1] + 1)[present]

    # Pixels are ranked by class, then by block, then by row and column.
    counts = np.array(list(context.stage(0, 0.5).map(count, windows))).T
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
        block, here, found = codes.read(windows[number]), blocks == number, []
        for code in np.unique(classes[here]):
            places = np.flatnonzero((block.values[0] == code) & block.valid)
            rows, columns = np.divmod(places[within[here & (classes == code)]], block.window.width)
            corner = [block.window.row, block.window.column, code]
            found.append(np.column_stack([rows, columns, np.zeros_like(rows)]) + corner)
        return np.concatenate(found)

    return np.concatenate(list(context.stage(0.5, 1).map(find, np.unique(blocks).tolist())))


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
