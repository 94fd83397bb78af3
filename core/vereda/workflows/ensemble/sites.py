"""The pixels under samples, found once so that they can be read in any scene, gaps included."""

import numpy as np

from vereda.assess.held_out import pixels_to_judge
from vereda.assess.legends import in_map_legend
from vereda.engine import ArrayRaster, Context, Grid, Legend, Raster, Samples
from vereda.engine.sampling import Pixels, Sampler


def site_pixels(
    context: Context, samples: Samples, grid: Grid, cap: int, seed: int = 0
) -> tuple[Pixels, list[str]]:
    """Where the samples lie on a grid, whatever a scene shows there. The features are blank."""
    sampler = Sampler(_blank(grid), samples)
    pixels, notes = sampler.collect(context, cap, seed), sampler.notes()
    if (total := int(sampler.pixel_counts.sum())) > len(pixels):
        notes.append(f"A random {len(pixels):,} of the {total:,} sampled pixels were used.")
    return pixels, notes


def held_out_pixels(
    context: Context, reference: Samples, training: Samples, grid: Grid, cap: int
) -> tuple[Pixels, Legend, list[str]]:
    """The test pixels that no training sample covers, coded as the map is, and their legend."""
    drawn = training.legend.only(np.unique(training.codes)).of_map()
    reference, notes = in_map_legend(reference, drawn)
    pixels, left_out = pixels_to_judge(context, _blank(grid), reference, [training], most=cap)
    return pixels, reference.legend, notes + left_out


def _blank(grid: Grid) -> Raster:
    return ArrayRaster.on(grid, np.broadcast_to(np.uint8(0), (grid.height, grid.width)))
