"""KML placemarks. Classes are often told by folder, so the folder's name becomes a field.

GDAL makes a layer of each folder, and follows links to schemas and other documents.
"""

import re
from html import unescape
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import shapely

from vereda.engine.grid import WGS84
from vereda.errors import UnreadableFile
from vereda.formats.features.layer import Records, by_field, objects, require_within_limits
from vereda.formats.tables import MAX_TEXT_BYTES, require_size

# ArcGIS writes the attributes as a two-column HTML table in the description.
_TABLE_ROW = re.compile(r"<td>([^<]*)</td>\s*<td>([^<]*)</td>", re.IGNORECASE)


def has_placemarks(path: Path) -> bool:
    """Some programs start a KMZ with a document that only links to the real one."""
    require_size(path, MAX_TEXT_BYTES)
    return b"Placemark" in path.read_bytes()


def read_kml(path: Path) -> Records:
    require_size(path, MAX_TEXT_BYTES)
    geometries, attributes, links = [], [], False
    inside: list[Element] = []
    try:
        with path.open("rb") as file:
            for event, element in ElementTree.iterparse(file, ("start", "end")):
                if event == "start":
                    element.tag = element.tag.rpartition("}")[2]
                    inside.append(element)
                    continue
                inside.pop()
                links |= element.tag == "NetworkLink"
                if element.tag == "Placemark" and inside:
                    folder = inside[-1].findtext("name") if inside[-1].tag == "Folder" else None
                    geometries.append(_geometry(element))
                    attributes.append({"folder": folder} | _attributes(element))
                    require_within_limits(path.name, len(geometries))
                    inside[-1].remove(element)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise UnreadableFile(f"{path.name} is not valid KML ({error}). Save it again.") from error
    note = f"{path.name} links to other documents, which were not read. Save those as KML too."
    fields = by_field(path.name, attributes)
    return Records(objects(geometries), fields, WGS84, (note,) if links else ())


def _attributes(placemark: Element) -> dict[str, str | None]:
    description = placemark.findtext("description")
    found = {"name": placemark.findtext("name"), "description": description}
    found |= {unescape(k): unescape(v) for k, v in _TABLE_ROW.findall(description or "")}
    found |= {data.get("name", ""): data.findtext("value") for data in placemark.iter("Data")}
    return found | {data.get("name", ""): data.text for data in placemark.iter("SimpleData")}


def _geometry(placemark: Element) -> Any:
    try:
        parts = [shapely.Point(_positions(point)[0]) for point in placemark.iter("Point")]
        parts += [shapely.LineString(_positions(line)) for line in placemark.iter("LineString")]
        for polygon in placemark.iter("Polygon"):
            [shell] = map(_positions, polygon.findall("outerBoundaryIs/LinearRing"))
            holes = map(_positions, polygon.findall("innerBoundaryIs/LinearRing"))
            parts.append(shapely.Polygon(shell, list(holes)))
    except (ValueError, IndexError, shapely.errors.ShapelyError):
        return None
    return parts[0] if len(parts) == 1 else shapely.GeometryCollection(parts)


def _positions(element: Element) -> list[tuple[float, float]]:
    text = " ".join(element.findtext("coordinates", "").split())
    triples = (word.split(",") for word in text.replace(", ", ",").replace(" ,", ",").split())
    return [(float(triple[0]), float(triple[1])) for triple in triples]
