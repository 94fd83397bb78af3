"""The pixels under samples, found once and then read in any scene, gaps included."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vereda.assess.held_out import in_map_legend
from vereda.engine import Array, ArrayRaster, Context, Grid, Legend, Raster, Samples, Shapes, Window
from vereda.engine.sampling import Pixels, Sampler
from vereda.errors import UnsuitableInput

_SQUARE_PX = 256


def site_pixels(
    context: Context,
    samples: Samples,
    grid: Grid,
    cap: int,
    seed: int = 0,
    avoiding: Sequence[Shapes] = (),
) -> tuple[Pixels, list[str]]:
    """Where the samples lie on a grid, whatever a scene shows there. The features are empty."""
    blank = ArrayRaster.on(grid, np.broadcast_to(np.uint8(0), (grid.height, grid.width)))
    sampler = Sampler(blank, samples, avoiding)
    pixels = sampler.collect(context, cap, seed)
    notes = sampler.notes()
    if (total := int(sampler.pixel_counts.sum())) > len(pixels):
        notes.append(f"A random {len(pixels):,} of the {total:,} sampled pixels were used.")
    return replace(pixels, features=pixels.features[:0]), notes


def held_out_pixels(
    context: Context, reference: Samples, training: Samples, grid: Grid, cap: int, seed: int = 0
) -> tuple[Pixels, Legend, list[str]]:
    """The test pixels that no training sample covers, coded as the map is, and their legend."""
    drawn = training.legend.only(np.unique(training.codes)).of_map()
    reference, notes = in_map_legend(reference, drawn)
    pixels, left_out = site_pixels(context, reference, grid, cap, seed, [training])
    if not len(pixels):
        raise UnsuitableInput(
            " ".join(["No test pixel is left. Use other test samples.", *left_out])
        )
    return pixels, reference.legend, notes + left_out


def values_at(context: Context, raster: Raster, places: Array) -> Array:
    """float32 (band, place), with NaN in gaps. Only the squares that hold a place are read."""
    rows, columns = np.divmod(places, raster.grid.width)
    squares = rows // _SQUARE_PX * raster.grid.width + columns // _SQUARE_PX
    order = np.argsort(squares, kind="stable")
    parts = np.split(order, np.flatnonzero(np.diff(squares[order])) + 1) if len(places) else []

    def read(part: Array) -> Array:
        top, left = int(rows[part].min()), int(columns[part].min())
        down, across = rows[part] - top, columns[part] - left
        window = Window(top, left, int(down.max()) + 1, int(across.max()) + 1)
        return raster.read(window).floats()[:, down, across]

    values = np.empty((len(raster.bands), len(places)), np.float32)
    for part, found in zip(parts, context.map(read, parts), strict=True):
        values[:, part] = found
    return values
