"""Write a raster of labels to a GeoPackage as polygons, strip by strip."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import shapely

from vereda.engine import Array, Context, Raster
from vereda.engine.regions import Regions, on_ground, regions


def write_polygons(
    labels: Raster,
    path: Path,
    keys: Array | None = None,
    columns: Mapping[str, Array] | None = None,
    context: Context | None = None,
    layer: str = "polygons",
    label_field: str = "label",
) -> int:
    """One polygon for each connected region of the first band. Returns how many there were.

    The fields are the label, the `columns` and `area_m2`. Each column has an entry for each label
    in `keys`; it is empty for other labels, and where it holds NaN, None or a masked value.
    """
    import pyogrio.raw

    keys, columns = np.zeros(0) if keys is None else keys, columns or {}
    order, grid, count = np.argsort(keys), labels.grid, 0
    ordered = np.append(keys[order], np.inf)
    names = _distinct([label_field, "area_m2", *columns])
    names.append(names.pop(1))

    def write(file: Path, found: Regions) -> None:
        places = np.searchsorted(ordered, found.labels)
        unknown = ordered[places] != found.labels
        values = [column[order.take(places, mode="clip")] for column in columns.values()]
        pyogrio.raw.write(
            file,
            shapely.to_wkb(shapely.orient_polygons(on_ground(found.outlines, grid))),
            [found.labels, *map(np.ma.getdata, values), found.areas_m2],
            names,
            field_mask=[None, *(unknown | np.ma.getmaskarray(v) for v in values), None],
            layer=layer,
            driver="GPKG",
            geometry_type="Polygon",
            crs=grid.crs and grid.crs.wkt,
            append=file.exists(),
            dataset_options=None if file.exists() else {"VERSION": "1.3"},
        )

    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=path.parent) as scratch:
        file = Path(scratch, "polygons.gpkg")  # GDAL insists on the suffix
        for found in regions(labels, context):
            with warnings.catch_warnings(action="ignore"):  # of a missing coordinate system
                write(file, found)
            count += len(found.labels)
        file.replace(path)
    return count


def _distinct(names: list[str]) -> list[str]:
    """A GeoPackage compares field names without case, and keeps two for itself."""
    taken, fields = {"fid", "geom"}, []
    for name in names:
        field, number = name, 1
        while field.casefold() in taken:
            number += 1
            field = f"{name}_{number}"
        taken.add(field.casefold())
        fields.append(field)
    return fields
