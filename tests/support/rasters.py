"""Small rasters and samples, addressed in pixels."""

import numpy as np
import rasterio
import shapely
from affine import Affine
from rasterio.crs import CRS

from vereda.engine import ArrayRaster, Context, Grid, Legend, Samples

UTM = CRS.from_epsg(32722)


def grid_of(height, width, size=30):
    return Grid(UTM, Affine(size, 0, 500_000, 0, -size, 9_600_000), height, width)


def image_of(values, nodata=None):
    values = np.asarray(values)
    return ArrayRaster.on(grid_of(*values.shape[-2:]), values, nodata)


def map_of(values, legend=None):
    """A class map in which 0 is nodata."""
    values = np.asarray(values, np.uint8)
    legend = legend or Legend().including(np.unique(values[values > 0]).tolist())
    return ArrayRaster(values, image_of(values).info.class_map(legend))


def on_ground(geometry, grid):
    """A geometry given as (column, row)."""
    return shapely.transform(geometry, lambda xy: np.column_stack(grid.to_ground(*xy.T)))


def samples_of(grid, *labelled):
    """Samples from (label, geometry in pixels) pairs."""
    geometries = [on_ground(geometry, grid) for _, geometry in labelled]
    return Samples.labelled(geometries, [label for label, _ in labelled], grid.crs)


def write_tiff(path, values, grid=None, **options):
    """Write with rasterio alone, as another program would."""
    values = np.asarray(values).reshape(-1, *np.shape(values)[-2:])
    count, height, width = values.shape
    grid = grid or grid_of(height, width)
    profile = {"driver": "GTiff", "crs": grid.crs, "transform": grid.transform} | options
    with rasterio.open(
        path, "w", count=count, height=height, width=width, dtype=values.dtype, **profile
    ) as target:
        target.write(values)
    return path


def in_blocks(raster, block_px):
    """The whole raster as floats with NaN gaps, computed block by block on two threads."""
    context = Context(block_px=block_px, threads=2)
    whole = np.empty((len(raster.bands), raster.grid.height, raster.grid.width), np.float32)
    for block in context.map(raster.read, context.windows(raster)):
        whole[(slice(None), *block.window.slices)] = block.floats()
    return whole
