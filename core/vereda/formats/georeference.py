"""Put a file on the ground: by its transform, its control points, or a CRS that the user gives."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from affine import Affine
from rasterio.crs import CRS

from vereda.engine.align import grid_covering, onto
from vereda.engine.grid import Floats, Grid, crs_name
from vereda.engine.raster import Raster
from vereda.engine.warp import warp
from vereda.errors import LimitExceeded, UnsuitableInput
from vereda.formats.crs import parse_crs
from vereda.formats.raster_file import RasterFile

MAX_CONTROL_POINTS = 2000


def georeferenced(file: RasterFile, crs: CRS | None) -> Raster:
    """The file where it belongs. `crs` is used only if the file names none."""
    name, grid = file.path.name, file.grid
    if grid.transform.is_degenerate or not np.isfinite(grid.transform[:6]).all():
        raise UnsuitableInput(f"{name} has pixels of no size. Georeference it again.")
    if grid.transform.is_identity:
        with file.dataset() as dataset:
            (points, own_crs), has_rpcs = dataset.gcps, bool(dataset.tags(ns="RPC"))
        if points:
            table = np.array([(point.col, point.row, point.x, point.y) for point in points])
            return _from_control_points(file, table[:, :2], table[:, 2:], own_crs or crs)
        if has_rpcs:
            raise UnsuitableInput(
                f"{name} has only a camera model (RPCs). Orthorectify it with a DEM first."
            )
        if crs is not None:
            raise unplaced(name)
    if not is_on_earth(grid) and (sidecar := file.path.with_suffix(".prj")).is_file():
        # GDAL does not look for one beside a GeoTIFF, though ArcGIS and many scripts write it.
        with (
            suppress(UnsuitableInput),
            sidecar.open(encoding="utf-8-sig", errors="replace") as text,
        ):
            crs = crs or parse_crs(text.read(10_000))
    if crs is not None and not is_on_earth(grid):
        note = f"{name} names no coordinate system, so {crs_name(crs)} was given to it."
        return file.described(grid=replace(grid, crs=crs), notes=(*file.notes, note))
    return file


def is_on_earth(grid: Grid) -> bool:
    """ENVI and ERDAS files without a projection come with a made-up local one."""
    return grid.crs is not None and bool(grid.crs.is_projected or grid.crs.is_geographic)


def unplaced(name: str) -> UnsuitableInput:
    return UnsuitableInput(
        f"{name} does not say where it lies. Add its world file (such as .tfw) or its .aux.xml, "
        "or georeference it in a GIS."
    )


def north_up(image: Raster) -> Raster:
    """The image with rows that run west to east from the north, as displays and slopes expect."""
    grid, step = image.grid, image.grid.transform
    if step.b == step.d == 0 and step.a > 0 > step.e:
        return image
    kind = "flipped" if step.b == step.d == 0 else "rotated"
    note = f"The grid was {kind}, so it was turned north-up, each pixel taking the nearest value."
    turned = onto(image, grid_covering([grid], grid.crs), "nearest")
    return turned.described(notes=(*image.notes, note))


def _from_control_points(
    file: RasterFile, pixels: Floats, ground: Floats, crs: CRS | None
) -> Raster:
    name = file.path.name
    if len(pixels) > MAX_CONTROL_POINTS:
        raise LimitExceeded(
            f"{name} has more than {MAX_CONTROL_POINTS:,} control points. Warp it in a GIS."
        )
    design = np.column_stack([pixels, np.ones(len(pixels))])
    spread = np.isfinite([pixels, ground]).all() and all(
        np.linalg.matrix_rank(points - points.mean(axis=0)) == 2 for points in (pixels, ground)
    )
    if not spread:
        raise UnsuitableInput(
            f"{name} needs at least three control points that are not on one line. Add some."
        )
    fitted = Affine(*np.linalg.lstsq(design, ground)[0].T.ravel())
    placed = file.described(grid=replace(file.grid, crs=crs, transform=fitted))
    expected = np.column_stack(placed.grid.to_pixels(ground[:, 0], ground[:, 1], crs))
    misfit = float(np.sqrt(((expected - pixels) ** 2).sum(axis=1).mean()))
    if misfit < 0.5 or len(pixels) < 10:
        note = f"{name} was placed by its {len(pixels)} control points (RMSE {misfit:.2f} pixels)."
        return placed.described(notes=(*file.notes, note))

    from scipy.interpolate import RBFInterpolator

    # A little smoothing keeps a repeated point from making the spline singular.
    bend = RBFInterpolator(expected, pixels - expected, smoothing=1e-6)
    covering = grid_covering([placed.grid], crs)
    grid = covering.part(covering.window.padded(int(np.abs(expected - pixels).max()) + 1))

    def mapping(columns: Floats, rows: Floats) -> tuple[Floats, Floats]:
        straight = np.stack(placed.grid.to_pixels(*grid.to_ground(columns, rows), crs), axis=-1)
        bent = straight + bend(straight.reshape(-1, 2)).reshape(straight.shape)
        return bent[..., 0], bent[..., 1]

    note = (
        f"{name} was warped through its {len(pixels)} control points by a thin-plate spline, each "
        "pixel taking the nearest value. Relief is not corrected."
    )
    return warp(placed, grid, mapping=mapping).described(notes=(*file.notes, note))
