"""Find the layers in the files that a user brings, and join those chosen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import shapely

from vereda.engine.samples import Shapes
from vereda.errors import LimitExceeded, NeedsChoice, UnreadableFile, listing
from vereda.formats.archives import unpack
from vereda.formats.crs import parse_crs
from vereda.formats.features import gis
from vereda.formats.features.class_raster import read_class_raster
from vereda.formats.features.geojson import read_geojson
from vereda.formats.features.kml import has_placemarks, read_kml
from vereda.formats.features.layer import (
    MAX_LAYERS,
    Layer,
    ReadOptions,
    Records,
    objects,
    require_within_limits,
)
from vereda.formats.features.points import table_layers
from vereda.formats.tables import TEXT_SUFFIXES, WORKBOOK_SUFFIXES

_VECTORS = (".gpkg", ".shp", ".geojson", ".kml", ".gpx", ".fgb")
_RASTERS = (".tif", ".tiff", ".gtif", ".img", ".jp2")
_EXPORTED_SHAPEFILES = {
    f"samples_{kind}" for kind in ("points", "multipoints", "lines", "polygons")
}


def find_layers(paths: Sequence[Path], options: ReadOptions, scratch: Path) -> list[Layer]:
    for path in paths:
        if not path.is_file():
            raise UnreadableFile(f"There is no file {path}.")
    files = unpack(paths, scratch)
    if len(files) == 1 and files[0].suffix.lower() in gis.SHAPEFILE_PARTS:
        stem = files[0].stem.casefold()
        files = [other for other in files[0].parent.iterdir() if other.stem.casefold() == stem]
        files = [other for other in files if other.suffix.lower() in gis.SHAPEFILE_PARTS]
    # Beside a GIS file, tables and pictures are its notes and icons.
    if any(file.suffix.lower() in _VECTORS for file in files):
        mains = [file for file in files if file.suffix.lower() in _VECTORS]
    else:
        mains = files
    layers = []
    for file in sorted(mains):
        layers += [(file, layer) for layer in _layers_of(file, files, options, scratch)]
        if len(layers) > MAX_LAYERS:
            raise LimitExceeded(
                f"{file.name} is past the limit of {MAX_LAYERS:,} layers. Split it."
            )
    if not layers:
        raise UnreadableFile(
            f"There are no samples in {listing(path.name for path in paths)}. Give a GeoPackage, "
            "a shapefile (.shp, .shx, .dbf and .prj), GeoJSON, KML, KMZ, GPX, a CSV or XLSX table "
            "with rows under a header, or a class raster."
        )
    repeats = Counter(layer.name for _, layer in layers)
    return [
        replace(layer, name=f"{layer.name} ({number}, {file.name})")
        if repeats[layer.name] > 1
        else layer
        for number, (file, layer) in enumerate(layers, 1)
    ]


def _layers_of(path: Path, files: list[Path], options: ReadOptions, scratch: Path) -> list[Layer]:
    match suffix := path.suffix.lower():
        case ".gpkg":
            return gis.geopackage_layers(path, scratch)
        case ".shp":
            nearest_last = sorted(files, key=lambda file: file.parent == path.parent)
            return [gis.shapefile_layer(path, nearest_last, scratch, options.encoding)]
        case ".fgb":
            return [gis.flatgeobuf_layer(path, scratch)]
        case ".gpx":
            return gis.gpx_layers(path, scratch)
        case ".geojson" | ".json":
            return [Layer(path.stem, partial(read_geojson, path, options.encoding))]
        case ".kml":
            return [Layer(path.stem, partial(read_kml, path), has_placemarks(path))]
    if suffix in TEXT_SUFFIXES + WORKBOOK_SUFFIXES:
        return table_layers(path, options, parse_crs(options.crs) if options.crs else None)
    return [Layer(path.stem, partial(read_class_raster, path))] if suffix in _RASTERS else []


def choose(layers: list[Layer], wanted: Sequence[str], source: str) -> list[Layer]:
    names = [layer.name for layer in layers]
    if not wanted:
        likely = [layer for layer in layers if layer.likely] or layers
        if len(likely) == 1 or {layer.name for layer in likely} <= _EXPORTED_SHAPEFILES:
            return likely
        raise NeedsChoice(
            f"{source} has several layers. Choose among {listing(names, 20)}.", "layers", names
        )
    known = {layer.name.casefold(): layer for layer in layers} | {x.name: x for x in layers}
    chosen = {}
    for name in wanted:
        if (layer := known.get(name) or known.get(name.casefold())) is None:
            raise NeedsChoice(
                f"{source} has no layer '{name}'. Choose among {listing(names, 20)}.",
                "layers",
                names,
            )
        chosen[layer.name] = layer
    return [*chosen.values()]


def joined(parts: dict[str, Records], source: str) -> Records:
    """Layers as one, in the first's coordinate system, with each one's name in a field."""
    first, *others = parts.values()
    if not others:
        return first
    names = {name.casefold(): name for part in parts.values() for name in part.fields}
    require_within_limits(source, sum(len(p.geometries) for p in parts.values()), fields=len(names))
    columns: dict[str, list[object]] = {name: [] for name in ("layer", *names.values())}
    for layer, part in parts.items():
        own = {names[name.casefold()]: values for name, values in part.fields.items()}
        for name, column in columns.items():
            column.extend(
                own.get(name, [layer if name == "layer" else None] * len(part.geometries))
            )
    moved = [Shapes(geometries=p.geometries, crs=p.crs).in_crs(first.crs) for p in parts.values()]
    fields = {name: objects(column) for name, column in columns.items()}
    notes = tuple(note for part in parts.values() for note in part.notes)
    return Records(np.concatenate(moved), fields, first.crs, notes, first.found)


def read_layers(layers: list[Layer], source: str) -> dict[str, Records]:
    parts, features, vertices = {}, 0, 0
    for layer in layers:
        parts[layer.name] = records = layer.read()
        features += len(records.geometries)
        vertices += int(shapely.get_num_coordinates(records.geometries).sum())
        require_within_limits(source, features, vertices)
    return parts
