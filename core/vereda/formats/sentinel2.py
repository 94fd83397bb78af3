"""Sentinel-2 products, Level-1C and Level-2A."""

import datetime
import re
from pathlib import Path, PurePosixPath
from xml.etree.ElementTree import Element

import numpy as np

from vereda.engine.bands import Acquisition, Band
from vereda.engine.values import Array
from vereda.formats.metadata import damaged, read_xml
from vereda.formats.products import BandFile, Product, by_vendor_name, vendor_name
from vereda.formats.sensors import MSI, band_code

MTD_NAME = re.compile(r"MTD_MSIL(1C|2A)\.xml", re.IGNORECASE)
FILE_NAME = re.compile(
    r"(?:L2A_)?(?P<id>T\d\d[A-Z]{3}_(?P<date>\d{8})T\d{6})_(?P<part>B\d\d|B8A|SCL|TCI|AOT|WVP|PVI)"
    r"(?:_(?P<metres>\d0)M)?\.(?:JP2|TIFF?)"
)
_FILL = (0, 65535)  # no data, and saturation


def from_mtd(path: Path, within: list[Path]) -> Product:
    """The product that an MTD file describes. Its bands are looked for only among `within`."""
    root = read_xml(path)
    try:
        return _from_root(root, path, within)
    except (KeyError, ValueError, ZeroDivisionError) as error:
        raise damaged(path) from error


def from_names(beside: list[Path]) -> list[Product]:
    """Products as far as their files' names tell. The date does not say whether to offset."""
    named = {m["id"]: m["date"] for p in beside if (m := FILE_NAME.fullmatch(vendor_name(p)))}
    products = []
    for name, day in named.items():
        try:
            acquisition = Acquisition(sensor="Sentinel-2", date=datetime.date.fromisoformat(day))
        except ValueError:
            continue
        note = (
            f"{name} came without its MTD_MSIL1C.xml or MTD_MSIL2A.xml, which gives the offset "
            "to reflectance, so its values are digital numbers. Add that file."
        )
        bands = [band.model_copy(update={"units": "dn"}) for band in MSI]
        files = _files(bands, [path for path in beside if name in path.name.upper()])
        products.append(Product(name, acquisition, tuple(files), _FILL, (note,)))
    return products


def _from_root(root: Element, path: Path, within: list[Path]) -> Product:
    texts = {element.tag: (element.text or "").strip() for element in root.iter()}
    is_level2 = "2A" in root.tag
    quantum = float(
        texts.get("BOA_QUANTIFICATION_VALUE")
        or texts.get("L2A_BOA_QUANTIFICATION_VALUE")
        or texts["QUANTIFICATION_VALUE"]
    )
    offsets = {
        int(entry.attrib["band_id"]): float(entry.text or "")
        for entry in root.iter("BOA_ADD_OFFSET" if is_level2 else "RADIO_ADD_OFFSET")
    }
    units = "surface_reflectance" if is_level2 else "toa_reflectance"
    bands = [
        Band.model_validate(
            dict(band)
            | {"units": units, "scale": 1 / quantum, "offset": offsets.get(index, 0) / quantum}
        )
        for index, band in enumerate(MSI)
    ]
    listed = {
        PurePosixPath((entry.text or "").strip()).name.upper()
        for entry in root.iter()
        if entry.tag.startswith("IMAGE_FILE")
    }
    files = _files(bands, [file for file in within if Path(vendor_name(file)).stem in listed])
    by_name = {file.name.upper(): file for file in within}
    if files and not is_level2 and (clouds := by_name.get("MSK_CLASSI_B00.JP2")):
        files.append(BandFile(clouds, _quality("MSK_CLASSI"), _from_cloud_mask))
    elevation = azimuth = None
    if tile := by_name.get("MTD_TL.XML"):
        for sun in read_xml(tile).iter("Mean_Sun_Angle"):
            elevation = 90 - float(sun.findtext("ZENITH_ANGLE", ""))
            azimuth = float(sun.findtext("AZIMUTH_ANGLE", ""))
    acquisition = Acquisition(
        sensor=texts["SPACECRAFT_NAME"],
        date=datetime.date.fromisoformat(texts["PRODUCT_START_TIME"][:10]),
        sun_elevation_deg=elevation,
        sun_azimuth_deg=azimuth,
    )
    expected, found = set(map(band_code, listed)), {file.band.name for file in files}
    missing = tuple(band.name for band in MSI if band.name in expected - found)
    name = (texts.get("PRODUCT_URI") or path.parent.name).removesuffix(".SAFE")
    return Product(
        name,
        acquisition,
        tuple(files),
        _FILL,
        missing=missing,
        metadata=(path, tile) if tile else (path,),
    )


def _files(bands: list[Band], paths: list[Path]) -> list[BandFile]:
    """Each band at the finest of the sizes that it comes in."""
    named = [
        (m, path)
        for name, path in by_vendor_name(paths).items()
        if (m := FILE_NAME.fullmatch(name))
    ]
    named.sort(key=lambda pair: pair[0]["metres"] or "", reverse=True)
    finest = {band_code(found["part"]) or found["part"]: path for found, path in named}
    return [BandFile(finest[b.name], b) for b in (*bands, _quality("SCL")) if b.name in finest]


def _quality(name: str) -> Band:
    return Band(name=name, role="quality", flags="sentinel2_scl", masks=True)


def _from_cloud_mask(values: Array) -> Array:
    """Level-1C's planes for opaque cloud, cirrus and snow, as scene classes (7 is unclassified)."""
    return np.select(list(values[:3] > 0), [9, 10, 11][: len(values)], 7)
