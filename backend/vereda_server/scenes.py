"""Store an image as a scene, and open it again."""

import numpy as np
import shapely

from vereda.engine import Acquisition, Band, Context, Raster
from vereda.engine.bands import Frozen
from vereda.engine.grid import WGS84, crs_name
from vereda.engine.ground import Ground
from vereda.engine.store import file_key
from vereda.errors import UnsuitableInput
from vereda.formats.atomic import scratch_beside
from vereda.formats.geotiff import write_scene
from vereda.formats.hints import border_value
from vereda.formats.masks import usable
from vereda.formats.raster_file import RasterFile
from vereda_server.models import Scene
from vereda_server.site import ProjectFiles


class SceneDescription(Frozen):
    """What a scene's stored numbers mean. Users can correct it, so it is part of the key."""

    bands: tuple[Band, ...]
    acquisition: Acquisition


def store_scene(files: ProjectFiles, stored: Raster, name: str, context: Context) -> Scene:
    """Convert an image, before scale and offset, to the project's COG. The row is unsaved."""
    grid = stored.grid
    if grid.crs is None:
        raise UnsuitableInput(
            f"{name} has no coordinate system. Import it again with its CRS, such as EPSG:32722."
        )
    bounds = grid.lonlat_bounds
    outline = np.column_stack(grid.outline(WGS84))
    footprint = shapely.Polygon(outline) if np.isfinite(outline).all() else shapely.Polygon()
    if not np.allclose(
        footprint.bounds, bounds
    ):  # it crosses the antimeridian, or leaves the Earth
        footprint = shapely.box(*bounds)
    with scratch_beside(files.scene("new")) as converted:
        write_scene(stored, converted, context)
        digest = file_key(converted)
        converted.replace(files.scene(digest))
    masked = [band.border for band in stored.bands if band.border is not None]
    border = masked[0] if masked else border_value(RasterFile(files.scene(digest), trusted=True))
    description = SceneDescription(bands=stored.bands, acquisition=stored.info.acquisition)
    return Scene(
        name=name[:200],
        digest=digest,
        footprint=footprint,
        crs=crs_name(grid.crs),
        width=grid.width,
        height=grid.height,
        pixel_size_m=Ground(grid).pixel_width_m,
        description=description.model_dump(mode="json"),
        proposed_border=border,
        notes=list(stored.notes),
    )


def open_scene(files: ProjectFiles, digest: str, description: SceneDescription) -> Raster:
    return usable(RasterFile(files.scene(digest), trusted=True).described(**dict(description)))
