"""What a file that belongs to no product gives away about itself."""

import datetime
import re
from contextlib import suppress
from dataclasses import replace

import numpy as np

from vereda.engine.bands import Band, Role, Units
from vereda.engine.raster import Raster
from vereda.formats.masks import hidden, usable
from vereda.formats.probe import patches, probe
from vereda.formats.sensors import band_code, with_preset

_ROLE_OF_WORD: dict[str, Role] = {
    "blue": "blue", "green": "green", "red": "red", "nir": "nir", "rededge": "rededge",
    "swir1": "swir1", "swir2": "swir2", "pan": "pan", "ndvi": "ndvi", "evi": "evi",
    "hh": "hh", "hv": "hv", "vv": "vv", "vh": "vh",
    "dem": "elevation", "dtm": "elevation", "srtm": "elevation", "elevation": "elevation",
}  # fmt: skip
_DATES = {
    r"(?<!\d)((?:19|20)\d\d)([-_.]?)([01]\d)\2([0-3]\d)(?!\d)": "%Y%m%d",
    r"(?:\.A|doy)((?:19|20)\d\d)()([0-3]\d)(\d)(?!\d)": "%Y%j",  # MODIS counts days of the year
}
_RADAR = ("hh", "hv", "vv", "vh")


def date_in(name: str) -> datetime.date | None:
    """The first date in a name that is written year first, the only order that is unambiguous."""
    for pattern, layout in _DATES.items():
        for year, _, month, day in re.findall(pattern, name):
            with suppress(ValueError):
                return datetime.datetime.strptime(f"{year}{month}{day}Z", f"{layout}%z").date()
    return None


def role_in(name: str) -> Role | None:
    """The role that a name ends with or holds alone, as in plot7_nir or srtm_23_14."""
    words = re.findall(r"[a-z]+[12]?(?!\d)", re.sub(r"red[ _-]edge", "rededge", name.lower()))
    # A colour elsewhere in a name is more often a place, such as Red River.
    telling = [w for w in words if w not in ("red", "green", "blue", "pan") or w == words[-1]]
    roles = {_ROLE_OF_WORD[word] for word in telling if word in _ROLE_OF_WORD}
    return roles.pop() if len(roles) == 1 else None


def with_hints(image: Raster, name: str, colours: list[str]) -> Raster:
    """The image with the alpha, roles, dates and units that its names and values show."""
    image = _without_alpha(image, colours)
    bands = [band.model_copy(update={"date": date_in(band.name)}) for band in image.bands]
    date = date_in(name)
    if len(bands) == 1:
        role = bands[0].role or role_in(name)
        units = "metres" if role == "elevation" else None
        bands = [bands[0].model_copy(update={"role": role, "units": units, "date": None})]
    elif colours[: len(bands)] == ["red", "green", "blue"] and not any(b.role for b in bands):
        bands = [b.model_copy(update={"role": c}) for b, c in zip(bands, colours, strict=False)]
    if any(band.role in _RADAR for band in bands):
        bands = _with_radar_units(image, bands)
    acquisition = image.info.acquisition.model_copy(update={"date": date})
    info = replace(image.info, bands=tuple(bands), acquisition=acquisition)
    if "B8A" in (band_code(band.name) for band in bands):  # no other sensor has one
        info = with_preset(info, "sentinel2")
    return image.described(bands=info.bands, acquisition=info.acquisition)


def with_border(image: Raster, numbers: list[int]) -> Raster:
    """Mark the undeclared border of these bands for masking.

    In one or two bands 0 may be sea level or a class, and white may be a roof, so those are left
    for the user to mask.
    """
    value = border_value(image.select(numbers)) if numbers else None
    if value is None or value > 0 or (value == 0 and len(numbers) < 3):
        return image
    bands = [
        band.model_copy(update={"border": value}) if number in numbers else band
        for number, band in enumerate(image.bands, 1)
    ]
    return image.described(bands=tuple(bands))


def border_value(image: Raster) -> float | None:
    """The value, such as 0, that every band holds along the edge from one of the corners."""
    grid, dtype = image.grid, image.info.dtype
    if min(grid.height, grid.width) < 16:
        return None
    lines = []
    for index, block in enumerate(patches(image, (0, 1))):
        # Flipped so that the image's corner comes first.
        outward = (..., slice(None, None, -1 if index > 1 else 1), slice(None, None, (-1) ** index))
        values = np.where(block.valid, block.values, np.float64("nan"))[outward]
        lines += [values[:, 0], values[:, :, 0]]
    limits = np.finfo(np.float32) if dtype.kind == "f" else np.iinfo(dtype)
    for value in (0, -9999, -32767, -32768, float(limits.min), float(limits.max)):
        if any((line[:, :16] == value).all() for line in lines):
            return float(value)
    return None


def offset_doubts(stored: Raster) -> list[str]:
    """Some catalogues remove Sentinel-2's offset from the pixels, and leave it in the metadata."""
    red = [n for n, band in enumerate(stored.bands, 1) if band.role == "red" and band.offset < 0]
    values = probe(usable(stored).select(red[:1])) if red else np.empty(0)
    if (values < 0).sum() <= 0.05 * values.size:
        return []
    return [
        f"Red reflectance is negative in {(values < 0).mean():.0%} of the clear pixels sampled. "
        "If the supplier has already removed the offset, set each band's offset to 0."
    ]


def _with_radar_units(image: Raster, bands: list[Band]) -> list[Band]:
    """Only decibels are negative. Amplitude and intensity look alike, so those stay unset."""
    found: list[Units | None] = [
        "db" if band.role in _RADAR and (values < 0).sum() > values.size / 2 else band.units
        for band, values in zip(bands, probe(image), strict=True)
    ]
    return [b.model_copy(update={"units": units}) for b, units in zip(bands, found, strict=True)]


def _without_alpha(image: Raster, colours: list[str]) -> Raster:
    """The tag is no guide: near infrared often carries it, and true alpha often lacks it."""
    count = len(image.bands)
    labelled = [
        number
        for number, (band, colour) in enumerate(zip(image.bands, colours, strict=True), 1)
        if colour == "alpha" or band.name.lower() == "alpha"
    ]
    for number in dict.fromkeys([*labelled, count]):
        if count < (2 if number in labelled else 4):
            continue
        alpha = image.select([number])
        others = image.select([other for other in range(1, count + 1) if other != number])
        if _is_alpha(alpha, others, number in labelled):
            note = f"Band {number} is transparency, so it masks the others and is not a feature."
            shown = hidden(others, alpha, lambda block: (block.values[0] == 0) | ~block.valid)
            return shown.described(notes=(*image.notes, note))
    return image


def _is_alpha(alpha: Raster, others: Raster, is_labelled: bool) -> bool:
    shares, seen = (0.5, 0.25, 0.75, 0.0, 1.0), []
    for block in patches(alpha, shares):
        seen.append(block.filled(0)[0])
        if len(np.unique(seen[-1])) > 256:  # an ordinary band shows itself at once
            return False
    values = np.stack(seen)
    top = values.max()
    if ((values == 0) | (values == top)).mean() < 0.95:
        return False
    if is_labelled or top not in (255, 65535):
        return is_labelled and top in [2**bits - 1 for bits in range(17)]
    # A cloud mask has 255 where the image is empty. Alpha has it where the image is.
    shown = np.stack([block.values[0] for block in patches(others.select([1]), shares)])
    return len(np.unique(shown[values == top])) > 1
