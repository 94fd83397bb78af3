"""Landsat products of every generation, known by their MTL file or by their files' names."""

import datetime
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from vereda.engine.bands import Acquisition, Band, Calibration, Flags
from vereda.engine.values import Array
from vereda.formats.metadata import Groups, damaged, read_mtl
from vereda.formats.products import BandFile, Product, by_vendor_name, vendor_name
from vereda.formats.sensors import ETM, MSS, OLI, TM

MTL_NAME = re.compile(r"(?:(.*)[_.-])?MTL(?: ?\(\d+\))?\.(txt|xml|json)", re.IGNORECASE)
_FILE_NAME = re.compile(
    r"(?P<id>L(?P<sensor>[COTEM])(?:0(?P<number>\d)_L[12]\w\w_\d{6}_(?P<date>\d{8})_\d{8}_"
    r"(?P<collection>0[12])_\w\w|(?P<old_number>\d)\d{6}(?P<day>\d{7})[A-Z]{3}\d\d))"
    r"_(?P<part>\w+)\.(?:TIFF?|IMG)"
)
_SENSORS = {"MSS": MSS, "TM": TM, "ETM+": ETM, "OLI": OLI}
# Chander, Markham and Helder (2009), by satellite: bands 1 to 5, 7 and 8; then K1 and K2.
_ESUN = {
    4: (1983, 1795, 1539, 1028, 219.8, 83.49),
    5: (1983, 1796, 1536, 1031, 220.0, 83.44),
    7: (1997, 1812, 1533, 1039, 230.8, 84.9, 1362),
}
_ESUN_BANDS = ("B1", "B2", "B3", "B4", "B5", "B7", "B8")
_THERMAL = {
    4: (671.62, 1284.3),
    5: (607.76, 1260.56),
    7: (666.09, 1282.71),
    8: (774.8853, 1321.0789),
    9: (799.0284, 1329.2405),
}
_OLDEST_KEYS = {
    r"BAND(\d+)_FILE_NAME": "FILE_NAME",
    r"LMAX_BAND(\d+)": "RADIANCE_MAXIMUM",
    r"LMIN_BAND(\d+)": "RADIANCE_MINIMUM",
    r"QCALMAX_BAND(\d+)": "QUANTIZE_CAL_MAX",
    r"QCALMIN_BAND(\d+)": "QUANTIZE_CAL_MIN",
}
_FILL, _CIRRUS, _CLOUD, _SHADOW, _SNOW, _CLEAR, _WATER = 1, 4, 8, 16, 32, 64, 128


def from_mtl(path: Path, beside: list[Path]) -> Product:
    """The product that an MTL file describes. Its bands are looked for only among `beside`."""
    groups = read_mtl(path)
    try:
        return _from_groups(groups, path, beside)
    except (KeyError, ValueError, ZeroDivisionError) as error:
        raise damaged(path) from error


def from_names(beside: list[Path]) -> list[Product]:
    """Products as far as their files' names tell, for bands that came without an MTL file."""
    named = {m["id"]: m for path in beside if (m := _FILE_NAME.fullmatch(vendor_name(path)))}
    products = []
    for name, found in named.items():
        number = int(found["number"] or found["old_number"])
        sensor = "OLI" if number > 7 else {"M": "MSS", "E": "ETM+"}.get(found["sensor"], "TM")
        try:
            day, layout = (found["date"], "%Y%m%d") if found["date"] else (found["day"], "%Y%j")
            date = datetime.datetime.strptime(f"{day}Z", f"{layout}%z")
        except ValueError:
            continue
        acquisition = Acquisition(sensor=f"Landsat {number} {sensor}", date=date.date())
        values = {"COLLECTION_NUMBER": found["collection"] or "0"}
        note = f"{name} came without its MTL file, so its sun angles and calibration are unknown."
        parts = _parts(name, beside)
        products.append(_product(name, acquisition, parts, values, {}, notes=(note,)))
    return products


def _from_groups(groups: Groups, path: Path, beside: list[Path]) -> Product:
    # A Level-2 file repeats the keys of the Level-1 product that it was made from.
    is_level2 = groups.get("PRODUCT_CONTENTS", {}).get("PROCESSING_LEVEL", "").startswith("L2")
    values = {
        _modern(key): value
        for name, group in groups.items()
        if not (is_level2 and name.startswith("LEVEL1"))
        for key, value in group.items()
    }
    number, instrument = int(values["SPACECRAFT_ID"][-1:]), values["SENSOR_ID"]
    sensor = "OLI" if number > 7 else "ETM+" if number == 7 else instrument
    acquisition = Acquisition(
        sensor=f"Landsat {number} {sensor}",
        date=datetime.date.fromisoformat(values.get("DATE_ACQUIRED") or values["ACQUISITION_DATE"]),
        sun_elevation_deg=_number(values, "SUN_ELEVATION"),
        sun_azimuth_deg=_number(values, "SUN_AZIMUTH"),
        earth_sun_distance_au=_number(values, "EARTH_SUN_DISTANCE"),
    )
    name = values.get("LANDSAT_PRODUCT_ID") or values.get("LANDSAT_SCENE_ID") or path.stem[:-4]
    listed = {}
    for key, file_name in values.items():
        if (band := key.removeprefix("FILE_NAME_BAND_")) != key and band != "QUALITY":
            part = band if band.startswith("ST_") else f"SR_B{band}" if is_level2 else f"B{band}"
            listed[part] = file_name.upper()
    by_name = by_vendor_name(beside)
    parts = _parts(name.upper(), beside)
    parts |= {part: by_name[file] for part, file in listed.items() if file in by_name}
    return replace(_product(name, acquisition, parts, values, listed), metadata=(path,))


def _parts(name: str, beside: list[Path]) -> dict[str, Path]:
    """The product's images by the ends of their names, such as SR_B2."""
    return {
        Path(file).stem.removeprefix(f"{name}_"): path
        for file, path in by_vendor_name(beside).items()
        if file.startswith(f"{name}_") and file.endswith((".TIF", ".TIFF", ".IMG"))
    }


def _product(
    name: str,
    acquisition: Acquisition,
    parts: dict[str, Path],
    values: dict[str, str],
    listed: dict[str, str],
    notes: tuple[str, ...] = (),
) -> Product:
    _, satellite, sensor = str(acquisition.sensor).split()
    number, files, missing = int(satellite), [], []
    is_old_level2 = any(part.startswith("SR_BAND") for part in parts)
    for index, band in enumerate(_SENSORS[sensor]):
        # Landsat 1 to 3 numbered their MSS bands from 4.
        key = str(index + 4) if number < 4 else band.name[1:]
        level1 = "6_VCID_1" if (sensor, key) == ("ETM+", "6") else key
        offered: dict[str, dict[str, object]]
        if is_old_level2:
            offered = {
                f"SR_BAND{key}": {"units": "surface_reflectance", "scale": 1e-4},
                f"BT_BAND{key}": {"units": "kelvin", "scale": 0.1},
            }
        else:
            calibration = _calibration(values, level1, band, number, sensor)
            offered = {
                f"SR_B{key}": {
                    "units": "surface_reflectance",
                    "scale": _number(values, f"REFLECTANCE_MULT_BAND_{key}", 2.75e-5),
                    "offset": _number(values, f"REFLECTANCE_ADD_BAND_{key}", -0.2),
                },
                f"ST_B{key}": {
                    "units": "kelvin",
                    "scale": _number(values, f"TEMPERATURE_MULT_BAND_ST_B{key}", 0.00341802),
                    "offset": _number(values, f"TEMPERATURE_ADD_BAND_ST_B{key}", 149.0),
                },
                f"B{level1}": {"units": "dn", "calibration": calibration},
            }
        if part := next((part for part in offered if part in parts), None):
            described = Band.model_validate(dict(band) | offered[part] | {"name": f"B{key}"})
            files.append(BandFile(parts[part], described))
        elif offered.keys() & listed and band.role != "pan":
            missing.append(f"B{key}")
    files += _quality(parts, int(values.get("COLLECTION_NUMBER", 0)))
    fill = (-9999, 20000) if is_old_level2 else (0,)  # 20000 is saturation
    return Product(name, acquisition, tuple(files), fill, notes, tuple(missing))


def _calibration(
    values: dict[str, str], key: str, band: Band, number: int, sensor: str
) -> Calibration | None:
    def value(name: str) -> float | None:
        return _number(values, f"{name}_BAND_{key}")

    gain, offset = value("RADIANCE_MULT"), value("RADIANCE_ADD")
    high, low = value("RADIANCE_MAXIMUM"), value("RADIANCE_MINIMUM")
    top, bottom = value("QUANTIZE_CAL_MAX"), value("QUANTIZE_CAL_MIN")
    # Older files round the gain to three decimals, which is worth 0.4 K in the thermal band.
    if high is not None and low is not None and top is not None and bottom is not None:
        gain = (high - low) / (top - bottom)
        offset = low - gain * bottom
    if gain is None:
        return None
    k1, k2 = _THERMAL.get(number, (None, None)) if band.role == "thermal" else (None, None)
    if number == 7 and band.role == "thermal2":
        k1, k2 = _THERMAL[7]
    irradiances = () if sensor == "MSS" else _ESUN.get(number, ())
    return Calibration(
        radiance_gain=gain,
        radiance_offset=offset,
        reflectance_gain=value("REFLECTANCE_MULT"),
        reflectance_offset=value("REFLECTANCE_ADD"),
        esun=dict(zip(_ESUN_BANDS, irradiances, strict=False)).get(band.name),
        k1=value("K1_CONSTANT") or k1,
        k2=value("K2_CONSTANT") or k2,
    )


def _quality(parts: dict[str, Path], collection: int) -> list[BandFile]:
    def band(name: str, flags: Flags = "landsat_c2") -> Band:
        return Band(name=name, role="quality", flags=flags, masks=True)

    if "QA_PIXEL" in parts:
        return [BandFile(parts["QA_PIXEL"], band("QA_PIXEL"))]
    if "PIXEL_QA" in parts:
        return [BandFile(parts["PIXEL_QA"], band("PIXEL_QA"), _from_pixel_qa)]
    if "BQA" in parts and collection:
        return [BandFile(parts["BQA"], band("BQA", "landsat_c1"))]
    if "BQA" in parts:
        return [BandFile(parts["BQA"], band("BQA"), _from_first_bqa)]
    return []


def _from_pixel_qa(values: Array) -> Array:
    """Collection 1 Level-2 bits, rewritten as Collection 2's."""
    meanings = enumerate((_FILL, _CLEAR, _WATER, _SHADOW, _SNOW, _CLOUD))
    flags = sum((values >> bit & 1) * flag for bit, flag in meanings)
    flags = flags | (values >> 8 & 3 == 3) * _CIRRUS
    return np.asarray(np.where(flags == 0, _CLEAR, flags))


def _from_first_bqa(values: Array) -> Array:
    """Landsat 8's bits from before the collections, rewritten as Collection 2's."""
    found = [values & 1 == 1, values >> 14 & 3 == 3, values >> 12 & 3 == 3]
    return np.select(found, [_FILL, _CLOUD, _CIRRUS], _CLEAR)


def _modern(key: str) -> str:
    for pattern, name in _OLDEST_KEYS.items():
        if found := re.fullmatch(pattern, key):
            band = {"61": "6_VCID_1", "62": "6_VCID_2"}.get(found[1], found[1])
            return f"{name}_BAND_{band}"
    return key


def _number(values: dict[str, str], key: str, default: float | None = None) -> float | None:
    return default if values.get(key, "NULL") == "NULL" else float(values[key])
