"""Write samples in the formats that they are read from."""

import warnings
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, cast, get_args

import numpy as np
import shapely
from rasterio.crs import CRS

from vereda.engine.footprints import Footprints
from vereda.engine.grid import WGS84, Grid, Window
from vereda.engine.raster import Block, Raster, RasterInfo
from vereda.engine.samples import Samples
from vereda.engine.values import Array, Cell, csv_bytes
from vereda.errors import UnsuitableInput, listing
from vereda.formats.atomic import atomic
from vereda.formats.features.layer import CODE_FIELD, COLOUR_FIELD, NAME_FIELD, objects
from vereda.formats.geotiff import write_geotiff

SampleFormat = Literal["gpkg", "zip", "geojson", "kml", "kmz", "gpx", "csv", "xlsx", "tif"]
"""A file's suffix. A zip holds shapefiles."""
Columns = dict[str, Array]
_DRIVERS: dict[str, dict[str, Any]] = {
    ".gpkg": {"driver": "GPKG", "dataset_options": {"VERSION": "1.3"}},
    ".shp": {"driver": "ESRI Shapefile", "encoding": "UTF-8"},
    ".geojson": {"driver": "GeoJSON", "layer_options": {"COORDINATE_PRECISION": "12"}},
    ".kml": {"driver": "LIBKML"},
    ".gpx": {"driver": "GPX", "dataset_options": {"GPX_USE_EXTENSIONS": "YES"}},
    ".xlsx": {"driver": "XLSX"},
}
_SHAPEFILE_TEXT_BYTES, _SPREADSHEET_CELL_CHARACTERS = 254, 32767
_CONTROLS = dict.fromkeys(range(32), " ")  # XML cannot hold them


def write_samples(
    samples: Samples,
    path: Path,
    grid: Grid | None = None,
    extra: Mapping[str, Sequence[Cell]] | None = None,
) -> None:
    """The suffix picks the format. A class raster needs a `grid`; `extra` adds fields."""
    kind = sample_format(path)
    if not len(samples):
        raise UnsuitableInput("There are no samples to export. Draw or import some first.")
    if kind == "tif":
        if grid is None:
            raise UnsuitableInput("A class raster needs a grid. Choose the image it should match.")
        write_geotiff(SampleRaster(samples, grid), path)
        return
    crs = samples.crs if kind in ("gpkg", "zip") else WGS84
    geometries = shapely.orient_polygons(samples.in_crs(crs))
    entries = [samples.legend[code] for code in samples.codes.tolist()]
    columns = {
        NAME_FIELD: objects(entry.name.translate(_CONTROLS) for entry in entries),
        CODE_FIELD: samples.codes.astype(np.int32),
        COLOUR_FIELD: objects(entry.colour for entry in entries),
        "sample": samples.ids,
    } | {name: objects(values) for name, values in (extra or {}).items()}
    write_features(path, geometries, columns, crs)


def write_features(path: Path, geometries: Array, columns: Columns, crs: CRS | None) -> None:
    """In the vector format of the suffix. `columns` has the class among them."""
    if (kind := sample_format(path)) == "tif":
        raise UnsuitableInput("Points cannot be written as a raster. Export a GeoPackage.")
    with TemporaryDirectory() as scratch, atomic(path) as partial:
        written = _write(kind, Path(scratch), geometries, columns, crs)
        if kind in ("zip", "kmz"):
            with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive:
                for file in sorted(written.parent.iterdir()):
                    archive.write(file, file.name)
        else:
            partial.write_bytes(written.read_bytes())


def sample_format(path: Path) -> SampleFormat:
    if (kind := path.suffix[1:].lower()) not in get_args(SampleFormat):
        raise UnsuitableInput(
            f"Samples cannot be written as {path.name}. The suffixes are "
            f"{listing(get_args(SampleFormat), 20)}; a zip holds a shapefile."
        )
    return cast(SampleFormat, kind)


class SampleRaster(Raster):
    """Each sample's class in the pixels that it would train. Disputed pixels are gaps."""

    def __init__(self, samples: Samples, grid: Grid) -> None:
        self.info = RasterInfo(grid, (), np.dtype("uint8")).class_map(samples.legend)
        self._footprints, self._codes = Footprints.of(samples, grid), samples.codes
        if not self._footprints.on_grid.any():
            raise UnsuitableInput("No sample lies on that image. Choose another.")

    def _read(self, window: Window) -> Block:
        owners = self._footprints.paint(window, self._codes)[0][None]
        return Block(self._codes[owners.clip(0)].astype(self.info.dtype), owners >= 0, window)


def _write(kind: str, folder: Path, geometries: Array, columns: Columns, crs: CRS | None) -> Path:
    only_points = (shapely.get_type_id(geometries) == shapely.GeometryType.POINT).all()
    if kind in ("csv", "xlsx"):
        if only_points:
            place = {"longitude": shapely.get_x(geometries), "latitude": shapely.get_y(geometries)}
        else:
            place = {"wkt": shapely.to_wkt(geometries, rounding_precision=-1)}
        return _write_table(folder / f"samples.{kind}", columns | place)
    if kind == "zip":
        return _write_shapefiles(folder, geometries, columns, crs)
    if kind == "gpx" and not only_points:
        raise UnsuitableInput("GPX holds only points. Export these samples as KML or GeoPackage.")
    if kind in ("gpx", "kml", "kmz"):
        columns = {"name": columns[NAME_FIELD]} | columns
    name = "doc.kml" if kind == "kmz" else f"samples.{kind}"
    return _write_layer(folder / name, geometries, columns, crs)


def _write_table(path: Path, columns: Columns) -> Path:
    if path.suffix == ".csv":
        rows = zip(*(values.tolist() for values in columns.values()), strict=True)
        path.write_bytes(csv_bytes([[*columns], *map(list, rows)]))
        return path
    if max(map(len, columns.get("wkt", [""]))) > _SPREADSHEET_CELL_CHARACTERS:
        raise UnsuitableInput(
            "An outline is too long for a spreadsheet's cell. Export a GeoPackage."
        )
    return _write_layer(path, None, columns, None)


def _write_shapefiles(folder: Path, geometries: Array, columns: Columns, crs: CRS | None) -> Path:
    """One for each kind of geometry, since a shapefile holds only one."""
    if max(len(name.encode()) for name in columns[NAME_FIELD]) > _SHAPEFILE_TEXT_BYTES:
        raise UnsuitableInput("A class name is too long for a shapefile. Export a GeoPackage.")
    # By shapely's number for each type.
    names = np.array(["points", "lines", "lines", "polygons", "multipoints", "lines", "polygons"])
    kinds = names[shapely.get_type_id(geometries)]
    for name in np.unique(kinds):
        chosen = {field: values[kinds == name] for field, values in columns.items()}
        path = _write_layer(folder / f"samples_{name}.shp", geometries[kinds == name], chosen, crs)
    return path


def _write_layer(path: Path, geometries: Array | None, columns: Columns, crs: CRS | None) -> Path:
    import pyogrio.raw

    kinds = set() if geometries is None else {geometry.geom_type for geometry in geometries}
    with warnings.catch_warnings(action="ignore"):
        pyogrio.raw.write(
            path,
            None if geometries is None else shapely.to_wkb(geometries),
            [*columns.values()],
            [*columns],
            layer=None if path.suffix == ".shp" else "samples",
            geometry_type="Unknown" if len(kinds) > 1 else next(iter(kinds), None),
            crs=crs and crs.wkt,
            promote_to_multi=False,
            **_DRIVERS[path.suffix],
        )
    return path
