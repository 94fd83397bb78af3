"""Write segments as polygons with their attributes."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import numpy as np

from vereda.classify.majority import classes_only
from vereda.engine import Array, Context, Raster
from vereda.errors import UnsuitableInput
from vereda.formats.features.layer import CODE_FIELD, COLOUR_FIELD, NAME_FIELD
from vereda.formats.polygons import write_polygons
from vereda.segment.measures import object_means, on_grid_of
from vereda.segment.objects import Attribute, ObjectAttributes, commonest_classes, spectral_bands

MAX_FIELDS = 1990  # SQLite takes 2,000 columns


def write_objects(
    path: Path,
    segments: Raster,
    image: Raster,
    layers: Sequence[Raster] = (),
    class_map: Raster | None = None,
    context: Context | None = None,
) -> int:
    """A GeoPackage of every attribute that the image allows. Returns how many polygons it has.

    With a map, each object also has its commonest class.
    """
    context, attributes = context or Context(), _every_attribute(image)
    if segments.info.dtype.kind not in "iu":
        raise UnsuitableInput("Segments are whole numbers. Make them with `segment`.")
    if class_map is not None and class_map.info.legend is None:
        raise UnsuitableInput("The map has no classes. Choose a class map.")
    if 4 * len(image.bands) + sum(len(layer.bands) for layer in layers) + 8 > MAX_FIELDS:
        raise UnsuitableInput("There are too many bands for a GeoPackage's fields. Choose fewer.")
    measuring = context.stage(0, 0.3, "Measuring the objects")
    table = ObjectAttributes(attributes=attributes).run(measuring, image, segments, list(layers))
    found = object_means(table, segments, context.stage(0.3, 0.3))
    columns = {}
    if class_map is not None:
        columns = _classes(class_map, segments, found["key"], context.stage(0.3, 0.4))
    for band, figures in zip(table.bands, found["mean"], strict=True):
        name = re.sub(r"\W+", "_", band.name).strip("_").lower()
        while name in columns:
            name += "_"
        columns[name] = np.where(np.isfinite(figures), figures, np.float32("nan"))
    writing = context.stage(0.4, 1, "Writing polygons")
    return write_polygons(segments, path, found["key"], columns, writing, "objects", "segment")


def _every_attribute(image: Raster) -> tuple[Attribute, ...]:
    roles = [band.role for band in image.bands]
    lacking = {"area"}  # every polygon gets its own
    if roles.count("red") != 1 or roles.count("nir") != 1:
        lacking.add("ndvi")
    if not spectral_bands(image.bands):
        lacking |= {"ratio", "brightness", "max_diff"}
    return tuple(name for name in get_args(Attribute) if name not in lacking)


def _classes(
    class_map: Raster, segments: Raster, keys: Array, context: Context
) -> dict[str, Array]:
    classes, info = classes_only(on_grid_of(segments, class_map))
    assert info.legend is not None
    found = commonest_classes(classes, segments, None, context)
    places = np.searchsorted(found["key"], keys).clip(max=len(found["key"]) - 1)
    codes, unmapped = found["codes"][places], found["key"][places] != keys
    distinct, which = np.unique(codes, return_inverse=True)
    legend = info.legend.including(distinct.tolist())
    entries = [legend[code] for code in distinct.tolist()]
    columns = {
        NAME_FIELD: np.array([entry.name for entry in entries], object)[which],
        CODE_FIELD: codes.astype(np.int32),
        COLOUR_FIELD: np.array([entry.colour for entry in entries], object)[which],
    }
    return {name: np.ma.masked_array(values, unmapped) for name, values in columns.items()}
