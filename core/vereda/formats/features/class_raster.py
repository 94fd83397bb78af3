"""A raster of class codes or of flat colours, outlined as polygons."""

from itertools import chain
from pathlib import Path

import numpy as np
import rasterio.features
import shapely

from vereda.engine.legend import MAX_CLASSES
from vereda.engine.raster import Raster
from vereda.engine.values import Array
from vereda.errors import UnsuitableInput
from vereda.formats.features.layer import (
    CODE_FIELD,
    COLOUR_FIELD,
    NAME_FIELD,
    Records,
    objects,
    require_within_limits,
)
from vereda.formats.images import open_image
from vereda.formats.maps import with_classes

# Patches are cut at this size, so that their straight edges stay true in another projection.
_SQUARE_PX = 256


def read_class_raster(path: Path) -> Records:
    raster = open_image([path])
    if raster.info.legend is None and len(raster.bands) == 3 and raster.info.dtype == np.uint8:
        polygons, values = _outline(raster, path.name, (1 << 16, 1 << 8, 1))
        return Records(
            polygons, {NAME_FIELD: objects(f"#{v:06x}" for v in values)}, raster.grid.crs
        )
    mapped = with_classes(raster, path.name)
    legend = mapped.info.legend
    assert legend is not None
    polygons, values = _outline(mapped.select([1]), path.name, (1,))
    legend = legend.including(set(values))
    fields = {
        NAME_FIELD: objects(legend[code].name for code in values),
        CODE_FIELD: np.array(values),
        COLOUR_FIELD: objects(legend[code].colour for code in values),
    }
    notes = () if raster.info.legend else mapped.notes
    if 0 in values and legend[0].name == "0":
        notes += (f"Code 0 of {path.name} was read as a class. Leave it out if it means no label.",)
    return Records(polygons, fields, raster.grid.crs, notes)


def _outline(raster: Raster, name: str, weights: tuple[int, ...]) -> tuple[Array, list[int]]:
    polygons, values, vertices = [], list[int](), 0
    distinct = set[int]()
    for window in raster.grid.window.split(_SQUARE_PX, _SQUARE_PX):
        block = raster.read(window)
        if not block.valid.any():
            continue
        codes = np.tensordot(weights, block.values, 1).astype(np.int32)
        distinct |= set(np.unique(codes[block.valid]).tolist())
        if len(distinct) > MAX_CLASSES:
            raise UnsuitableInput(
                f"{name} is a picture of more than {MAX_CLASSES:,} colours, not a class map."
            )
        transform = raster.grid.part(window).transform
        patches = [*rasterio.features.shapes(codes, block.valid, transform=transform)]
        outlines = [patch["coordinates"] for patch, _ in patches]
        rings = [*chain.from_iterable(outlines)]
        points = np.array([*chain.from_iterable(rings)])
        ends = (np.cumsum([0, *map(len, rings)]), np.cumsum([0, *map(len, outlines)]))
        polygons.append(shapely.from_ragged_array(shapely.GeometryType.POLYGON, points, ends))
        values += [int(value) for _, value in patches]
        vertices += len(points)
        require_within_limits(f"{name}, outlined as polygons,", len(values), vertices)
    return np.concatenate([objects([]), *polygons]), values
