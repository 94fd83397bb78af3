"""The files beside a map that give desktop GIS its class names and colours."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from vereda.engine.legend import Legend
from vereda.formats.atomic import atomic


def sidecars(map_name: str, legend: Legend) -> dict[str, bytes]:
    """The name and content of each sidecar of the map file `map_name`."""
    return {
        f"{map_name}.aux.xml": _attribute_table(legend),
        f"{Path(map_name).stem}.qml": qgis_style(legend),
    }


def write_sidecars(map_path: Path, legend: Legend) -> None:
    for name, content in sidecars(map_path.name, legend).items():
        with atomic(map_path.with_name(name)) as partial:
            partial.write_bytes(content)


def qgis_style(legend: Legend) -> bytes:
    """A paletted raster style, which QGIS loads by itself from beside the map."""
    root = Element("qgis", version="3.28.0", styleCategories="Symbology")
    renderer = SubElement(
        SubElement(root, "pipe"), "rasterrenderer", type="paletted", band="1", opacity="1"
    )
    palette = SubElement(renderer, "colorPalette")
    for entry in legend.classes:
        shown = {"value": str(entry.code), "label": entry.name, "color": entry.colour}
        SubElement(palette, "paletteEntry", shown, alpha="255")
    return _serialise(root)


def _attribute_table(legend: Legend) -> bytes:
    """GDAL's category names and raster attribute table, which QGIS and ArcGIS both read."""
    root = Element("PAMDataset")
    band = SubElement(root, "PAMRasterBand", band="1")
    categories = SubElement(band, "CategoryNames")
    for code in range(max(legend.codes, default=-1) + 1):
        found = legend.find(code)
        SubElement(categories, "Category").text = found.name if found else ""
    table = SubElement(band, "GDALRasterAttributeTable", tableType="thematic")
    # Name, then GDAL's numbers for the field's type and its usage.
    fields = [("Value", 0, 5), ("Class", 2, 2), ("Red", 0, 6), ("Green", 0, 7), ("Blue", 0, 8)]
    for index, field in enumerate(fields):
        definition = SubElement(table, "FieldDefn", index=str(index))
        for tag, value in zip(("Name", "Type", "Usage"), field, strict=True):
            SubElement(definition, tag).text = str(value)
    for index, entry in enumerate(legend.classes):
        row = SubElement(table, "Row", index=str(index))
        for cell in (entry.code, entry.name, *entry.rgb):
            SubElement(row, "F").text = str(cell)
    return _serialise(root)


def _serialise(root: Element) -> bytes:
    indent(root)
    return re.sub(r"[\x00-\x08\x0b-\x1f]", " ", tostring(root, "unicode")).encode()  # not in XML
