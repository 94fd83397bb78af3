"""What each sensor's bands are, for products and for the presets that a user can pick."""

import re
from dataclasses import replace

from vereda.engine.bands import Band, Frozen, Role
from vereda.engine.raster import RasterInfo
from vereda.errors import UnsuitableInput, listing


class Preset(Frozen):
    title: str
    bands: tuple[Band, ...]
    """In the vendor's order."""
    layouts: tuple[tuple[int, ...], ...] = ()
    """Other usual selections of those bands, as positions from 0."""
    repeats: bool = False
    """Whether every band of an image is the one band, at another date."""


def _bands(*rows: tuple[str, Role, float | None]) -> tuple[Band, ...]:
    return tuple(Band(name=name, role=role, wavelength_um=um) for name, role, um in rows)


def _numbered(*rows: tuple[Role, float]) -> tuple[Band, ...]:
    return _bands(*((f"B{number}", role, um) for number, (role, um) in enumerate(rows, 1)))


def _radar(*roles: Role) -> tuple[Band, ...]:
    return _bands(*((role.upper(), role, None) for role in roles))


# Wavelengths are the centres of the ranges that the operators publish, in micrometres.
MSS = _numbered(("green", 0.55), ("red", 0.65), ("rededge", 0.75), ("nir", 0.95))
TM = _numbered(
    ("blue", 0.485), ("green", 0.56), ("red", 0.66), ("nir", 0.83), ("swir1", 1.65),
    ("thermal", 11.45), ("swir2", 2.215),
)  # fmt: skip
# The second thermal gain comes last, so that band 7 is the seventh.
ETM = TM + _bands(("B6_VCID_2", "thermal2", 11.45), ("B8", "pan", 0.71))
OLI = _numbered(
    ("coastal", 0.443), ("blue", 0.482), ("green", 0.561), ("red", 0.655), ("nir", 0.865),
    ("swir1", 1.609), ("swir2", 2.201), ("pan", 0.59), ("cirrus", 1.373), ("thermal", 10.895),
    ("thermal2", 12.005),
)  # fmt: skip
MSI = _bands(
    ("B1", "coastal", 0.443), ("B2", "blue", 0.492), ("B3", "green", 0.56), ("B4", "red", 0.665),
    ("B5", "rededge", 0.704), ("B6", "rededge2", 0.74), ("B7", "rededge3", 0.783),
    ("B8", "nir", 0.833), ("B8A", "nir2", 0.865), ("B9", "water_vapour", 0.945),
    ("B10", "cirrus", 1.374), ("B11", "swir1", 1.614), ("B12", "swir2", 2.202),
)  # fmt: skip
_QUICKBIRD = _numbered(("blue", 0.485), ("green", 0.56), ("red", 0.66), ("nir", 0.83))
_IKONOS = _numbered(("blue", 0.48), ("green", 0.551), ("red", 0.665), ("nir", 0.805))
_RAPIDEYE = _numbered(
    ("blue", 0.475), ("green", 0.555), ("red", 0.658), ("rededge", 0.71), ("nir", 0.805)
)
_SPOT = _numbered(("green", 0.545), ("red", 0.645), ("nir", 0.835), ("swir1", 1.665))
_SPOT6 = _numbered(("blue", 0.485), ("green", 0.56), ("red", 0.66), ("nir", 0.825))
_QUAD, _SINGLE_OR_DUAL = _radar("hh", "hv", "vh", "vv"), ((0,), (0, 1))

PRESETS = {
    "landsat_mss": Preset(title="Landsat MSS", bands=MSS),
    "landsat_tm": Preset(title="Landsat TM or ETM+", bands=TM, layouts=((0, 1, 2, 3, 4, 6),)),
    "landsat_oli": Preset(
        title="Landsat OLI", bands=OLI, layouts=(tuple(range(7)), tuple(range(1, 7)))
    ),
    "sentinel2": Preset(
        title="Sentinel-2",
        bands=MSI,
        layouts=((1, 2, 3, 7), (*range(1, 9), 11, 12), (*range(10), 11, 12)),
    ),
    "quickbird": Preset(title="QuickBird", bands=_QUICKBIRD),
    "ikonos": Preset(title="IKONOS", bands=_IKONOS),
    "rapideye": Preset(title="RapidEye", bands=_RAPIDEYE),
    "spot": Preset(title="SPOT 1 to 5 (green first)", bands=_SPOT, layouts=((0, 1, 2),)),
    "spot_dimap": Preset(
        title="SPOT 1 to 5 (DIMAP, near infrared first)",
        bands=tuple(_SPOT[index] for index in (2, 1, 0, 3)),
        layouts=((0, 1, 2),),
    ),
    "spot6": Preset(title="SPOT 6 or 7 (blue first)", bands=_SPOT6),
    "modis_ndvi": Preset(
        title="MODIS NDVI", bands=(Band(name="NDVI", role="ndvi", scale=1e-4),), repeats=True
    ),
    "palsar": Preset(title="PALSAR", bands=_QUAD, layouts=_SINGLE_OR_DUAL),
    "radarsat": Preset(title="Radarsat", bands=_QUAD, layouts=_SINGLE_OR_DUAL),
    "sentinel1": Preset(
        title="Sentinel-1", bands=_radar("vv", "vh", "hh", "hv"), layouts=_SINGLE_OR_DUAL
    ),
}


def band_code(name: str) -> str | None:
    """ "B2" for a name such as b02, SR_B2 or "band 2 reflectance"."""
    found = re.search(r"(?<![a-z0-9])b(?:and)?[ _]?0?(8a|\d{1,2})(?![a-z0-9])", name.lower())
    return f"B{found[1].upper()}" if found else None


def with_preset(info: RasterInfo, name: str) -> RasterInfo:
    """Give the bands a sensor's roles: by their own names if they have them, else in order."""
    if name not in PRESETS:
        raise UnsuitableInput(f"There is no sensor '{name}'. Choose {listing(PRESETS, 20)}.")
    preset, bands = PRESETS[name], list(info.bands)
    measured = [index for index, band in enumerate(bands) if band.role != "quality"]
    for index, known in zip(measured, _matched([bands[i] for i in measured], preset), strict=True):
        if known is not None:
            update: dict[str, object] = {"role": known.role, "wavelength_um": known.wavelength_um}
            if info.dtype.kind != "f" and bands[index].scale == 1:
                update["scale"] = known.scale
            bands[index] = bands[index].model_copy(update=update)
    acquisition = info.acquisition.model_copy(update={"sensor": preset.title.split(" (")[0]})
    return replace(info, bands=tuple(bands), acquisition=acquisition)


def _matched(bands: list[Band], preset: Preset) -> list[Band | None]:
    if preset.repeats:
        return [preset.bands[0]] * len(bands)
    by_name = {band.name: band for band in preset.bands}
    # "Band 3" is only a position: it is what a band without a name is called.
    named = [
        None
        if re.fullmatch(r"Band \d+", band.name)
        else by_name.get(band_code(band.name) or (band.role or "").upper())
        for band in bands
    ]
    if any(named):
        return named
    layouts = {len(layout): layout for layout in (range(len(preset.bands)), *preset.layouts)}
    if len(bands) not in layouts:
        counts = " or ".join(map(str, sorted(layouts)))
        raise UnsuitableInput(
            f"{preset.title} images have {counts} bands, and this one has {len(bands)}. "
            "Set each band's role instead."
        )
    return [preset.bands[index] for index in layouts[len(bands)]]
