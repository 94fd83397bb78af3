"""GeoJSON. GDAL would fetch a "crs" that is a link, so this reads it with `json`."""

import json
import re
from pathlib import Path
from typing import Any

from rasterio.crs import CRS
from shapely.errors import ShapelyError
from shapely.geometry import shape

from vereda.engine.grid import WGS84
from vereda.errors import UnreadableFile
from vereda.formats.crs import parse_crs
from vereda.formats.features.layer import Records, by_field, objects, require_within_limits
from vereda.formats.tables import MAX_TEXT_BYTES, require_size
from vereda.formats.text import decode, encoding_notes


def read_geojson(path: Path, encoding: str | None) -> Records:
    require_size(path, MAX_TEXT_BYTES)
    text, used = decode(path.read_bytes(), path.name, encoding)
    # Every feature opens a brace or three, and every vertex a bracket: refuse before parsing.
    require_within_limits(path.name, text.count("{") // 5, text.count("[") // 2)
    try:
        document = json.loads(text)
        features = document.get("features", [document])
        shapes = [feature.get("geometry", feature) for feature in features]
        attributes = [dict(feature.get("properties") or {}) for feature in features]
    except json.JSONDecodeError as error:
        raise UnreadableFile(
            f"{path.name} is not valid JSON at line {error.lineno}, column {error.colno}: "
            f"{error.msg}. Correct it, or export it again."
        ) from error
    except (AttributeError, TypeError, ValueError, RecursionError) as error:
        raise UnreadableFile(f"{path.name} is not GeoJSON. Export it again.") from error
    fields = by_field(path.name, attributes)
    notes = () if encoding else encoding_notes(path.name, used)
    return Records(objects(map(_geometry, shapes)), fields, _crs(document.get("crs")), notes)


def _geometry(description: Any) -> Any:
    try:
        return shape(description)
    except (ShapelyError, AttributeError, LookupError, TypeError, ValueError, RuntimeError):
        return None


def _crs(member: Any) -> CRS | None:
    """RFC 7946 has only WGS 84. Older files name a system, or give a link that we ignore."""
    match member:
        case None:
            return WGS84
        case {"properties": {"name": str(name)}} if name.endswith("CRS84"):
            return WGS84
        case {"properties": {"name": str(name)}}:
            code = re.search(r"(EPSG|ESRI)[:/](?:[\d.]{0,9}[:/])?(\d{4,6})$", name.upper())
            return parse_crs(f"{code[1]}:{code[2]}") if code else None
    return None
