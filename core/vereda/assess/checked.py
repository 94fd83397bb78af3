"""Lay a sample over a map: what each side says at each point, and what the point stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from pydantic import Field

from vereda.assess.accuracy import Basis
from vereda.assess.held_out import basis_of, pixels_to_judge
from vereda.assess.legends import in_map_legend, legend_of
from vereda.assess.weighting import Weighting, weigh
from vereda.engine import Array, Context, Grid, Legend, Operation, Raster, Samples, Shapes, Window
from vereda.engine.footprints import Footprints
from vereda.engine.grid import WGS84, Floats
from vereda.engine.legend import name_key
from vereda.engine.places import At, at_pixels
from vereda.engine.reference import ReferenceSample
from vereda.errors import UnsuitableInput

NODATA = -1


@dataclass(frozen=True, eq=False)
class CheckedPoints:
    """The points that can judge a map. Each array has one entry for each."""

    grid: Grid
    rows: Array
    columns: Array
    """Pixels of the map."""
    mapped: Array
    reference: Array
    """Codes of `legend`."""
    weights: Array
    """The hectares that a point of a design stands for. 1 for a pixel of test samples."""
    ids: Array
    """The point's number, or the id of the sample that holds the pixel."""
    legend: Legend
    basis: Basis
    notes: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def correct(self) -> Array:
        return np.asarray(self.mapped == self.reference)

    def lonlat(self) -> tuple[Floats, Floats]:
        return self.grid.to_ground(self.columns + 0.5, self.rows + 0.5, WGS84)


@dataclass(frozen=True, eq=False)
class Overlay:
    """A map at every point of a reference sample."""

    rows: Array
    columns: Array
    mapped: Array
    """`NODATA` in gaps and off the map."""
    reference: Array
    """In the codes of `legend`, and negative where there is no class."""
    trained: Array
    legend: Legend
    notes: list[str]


def checked_points(
    class_map: Raster,
    reference: Samples | ReferenceSample,
    training: Sequence[Shapes] = (),
    context: Context | None = None,
    rename: Mapping[str, str] | None = None,
) -> CheckedPoints:
    """The usable points of a design, or the pixels of test samples (a random 200,000 at most).

    `rename` gives the map's name for each class of a design that has another.
    """
    context = context or Context()
    if isinstance(reference, Samples):
        return _test_pixels(class_map, reference, training, context)
    found = overlay(class_map, reference, training, context, rename or {})
    weighting = weigh_overlays(reference, [found])
    used = weighting.points[weighting.inside]
    return CheckedPoints(
        class_map.grid,
        found.rows[used],
        found.columns[used],
        found.mapped[used],
        found.reference[used],
        weighting.estimator.weights[weighting.inside],
        used + 1,
        found.legend,
        "design_based",
        (*found.notes, *weighting.notes),
    )


def overlay(
    class_map: Raster,
    sample: ReferenceSample,
    training: Sequence[Shapes],
    context: Context,
    rename: Mapping[str, str],
) -> Overlay:
    grid, legend = class_map.grid, legend_of(class_map)
    x, y = sample.centres(sample.design.grid.crs)
    pixels = np.nan_to_num(grid.to_pixels(x, y, sample.design.grid.crs), nan=-1).clip(-1, 2**30)
    columns, rows = np.floor(pixels + 1e-6).astype(np.int64)
    mapped, trained = _read_at(class_map.select([1]), rows, columns, training, context)

    reference = np.array(sample.labels)
    labelled = reference >= 0
    names = {name_key(old): new for old, new in rename.items()}
    renamed = Legend.of(
        one.model_copy(update={"name": names.get(name_key(one.name), one.name)})
        for one in sample.legend.classes
    )
    points = Samples(
        geometries=np.asarray(shapely.points(x, y))[labelled],
        crs=sample.design.grid.crs,
        codes=reference[labelled],
        legend=renamed,
        ids=np.flatnonzero(labelled) + 1,
    )
    if points.place_digest == class_map.info.training_digest:
        raise UnsuitableInput(
            "These points trained the map, so they cannot assess it. Draw another sample."
        )
    points, notes = in_map_legend(points, legend)
    reference[labelled] = points.codes
    if sample.design.grid.locate(grid) is None:
        notes.append(
            "The map's pixels are not those that were sampled. Each point was compared with the "
            "pixel under its centre."
        )
    legend = points.legend.including(np.unique(mapped[mapped != NODATA]).tolist())
    return Overlay(rows, columns, mapped, reference, trained, legend, [*sample.notes, *notes])


def weigh_overlays(sample: ReferenceSample, overlays: Sequence[Overlay]) -> Weighting:
    """Weights for the points that can judge all of these maps, and variances for the first."""
    return weigh(
        sample,
        on_map=np.all([one.mapped != NODATA for one in overlays], axis=0),
        trained=np.any([one.trained for one in overlays], axis=0),
        strata_are_classes=np.array_equal(overlays[0].mapped, sample.strata),
    )


def _read_at(
    codes: Raster, rows: Array, columns: Array, training: Sequence[Shapes], context: Context
) -> tuple[Array, Array]:
    """Each point's class, and whether training samples cover its pixel."""
    grid = codes.grid
    footprints = [Footprints.of(shapes, grid) for shapes in training]
    on_grid = (rows >= 0) & (rows < grid.height) & (columns >= 0) & (columns < grid.width)

    def read(window: Window, at: At) -> Array:
        covered = np.zeros(len(at[0]), bool)
        for footprint in footprints:
            covered |= footprint.mask(window)[at]
        return np.stack([codes.read(window).filled(NODATA, np.int64)[0][at], covered])

    mapped, trained = np.full(len(rows), NODATA), np.zeros(len(rows), bool)
    found = np.empty((2, on_grid.sum()), np.int64)
    at_pixels(context, rows[on_grid], columns[on_grid], read, found)
    mapped[on_grid], trained[on_grid] = found
    return mapped, trained


def _test_pixels(
    class_map: Raster, samples: Samples, training: Sequence[Shapes], context: Context
) -> CheckedPoints:
    samples, notes = in_map_legend(samples, legend_of(class_map))
    pixels, left_out = pixels_to_judge(context, class_map.select([1]), samples, training)
    mapped = pixels.features[0].astype(np.int64)
    rows, columns = np.divmod(pixels.places, class_map.grid.width)
    return CheckedPoints(
        class_map.grid,
        rows,
        columns,
        mapped,
        pixels.codes,
        np.ones(len(pixels)),
        samples.ids[pixels.samples],
        samples.legend.including(np.unique(mapped).tolist()),
        basis_of(class_map, samples),
        (*notes, *left_out),
    )


class AgainstReference(Operation):
    """An operation that checks a map at points whose classes may have other names."""

    rename: dict[str, str] = Field(
        default={}, description="The map's name for each reference class that has another."
    )
