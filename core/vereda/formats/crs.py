"""Coordinate systems as users type them."""

import re

from rasterio.crs import CRS
from rasterio.errors import CRSError

from vereda.errors import UnsuitableInput


def parse_crs(text: str) -> CRS:
    """An EPSG code or WKT. GDAL's general parser would also open a file or an address."""
    code = re.fullmatch(r"(?:(EPSG|ESRI)\s*:?\s*)?(\d{4,6})", text.strip().upper())
    try:
        return CRS.from_authority(code[1] or "EPSG", code[2]) if code else CRS.from_wkt(text)
    except CRSError as error:
        raise UnsuitableInput(
            f"'{text[:60]}' is not a coordinate system. Give a code such as EPSG:32722, or WKT."
        ) from error
