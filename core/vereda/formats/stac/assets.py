"""Which of an item's assets are bands, and what they mean."""

from dataclasses import dataclass
from typing import Any, get_args

from vereda.engine.bands import Acquisition, Band, Flags, Role, Units
from vereda.formats.hints import role_in
from vereda.formats.sensors import MSI, band_code
from vereda.formats.stac.catalogue import Item

_ROLES: dict[str, Role] = {role: role for role in get_args(Role)} | {
    "nir08": "nir", "nir09": "water_vapour", "swir16": "swir1", "swir22": "swir2",
    "lwir": "thermal", "lwir11": "thermal", "lwir12": "thermal2",
}  # fmt: skip
_QUALITY: dict[str, Flags] = {"scl": "sentinel2_scl", "qa_pixel": "landsat_c2"}


@dataclass(frozen=True)
class Asset:
    address: str
    bands: tuple[Band, ...]
    nodata: float | None


def acquisition_of(item: Item) -> Acquisition:
    return Acquisition(
        sensor=str(item.properties.get("platform", ""))[:100].title() or None,
        date=item.date,
        sun_elevation_deg=item.properties.get("view:sun_elevation"),
        sun_azimuth_deg=item.properties.get("view:sun_azimuth"),
    )


def band_assets(item: Item) -> list[Asset]:
    """One asset for each role, in spectral order. Previews and the pan band are left out."""
    chosen: dict[Role, Asset] = {}
    # Catalogues that offer a band twice have it as a GeoTIFF, which is made for windows.
    for key in sorted(item.assets, key=lambda key: "tiff" not in str(item.assets[key].get("type"))):
        entry = item.assets[key]
        is_image = any(kind in str(entry.get("type")) for kind in ("tiff", "jp2"))
        if not is_image or {"visual", "overview", "thumbnail"} & {key, *entry.get("roles", ())}:
            continue
        described = _band_entries(entry)
        bands = tuple(_band(item, key, facts, len(described)) for facts in described)
        if (role := bands[0].role) and role != "pan":
            nodata = 0 if role == "quality" or _is_sentinel2(item) else described[0].get("nodata")
            marker = float(nodata) if isinstance(nodata, int | float) else None
            chosen.setdefault(role, Asset(item.address(key), bands, marker))
    return [chosen[role] for role in get_args(Role) if role in chosen]


def _band_entries(asset: dict[str, Any]) -> list[dict[str, Any]]:
    """STAC 1.0 lists bands once for each extension. STAC 1.1 has one list, and prefixes."""
    lists = [asset.get(name) or [] for name in ("bands", "eo:bands", "raster:bands")]
    merged = [dict(asset) for _ in range(max(1, *map(len, lists)))]
    for entries in lists:
        for facts, entry in zip(merged, entries, strict=False):
            facts.update(entry)
    return [{name.rpartition(":")[2]: value for name, value in facts.items()} for facts in merged]


def _band(item: Item, key: str, facts: dict[str, Any], count: int) -> Band:
    if key.lower() in _QUALITY:
        return Band(name=key.upper(), role="quality", flags=_QUALITY[key.lower()], masks=True)
    name = str(facts.get("name") or key) if count > 1 else key
    role = _ROLES.get(str(facts.get("common_name"))) or (None if count > 1 else role_in(key))
    wavelength = facts.get("center_wavelength")
    scale, offset = facts.get("scale"), facts.get("offset", 0)
    if _is_sentinel2(item) and (known := _sentinel2_band(key, wavelength)):
        name, role, wavelength = known.name, known.role, known.wavelength_um
        if scale is None and (baseline := item.properties.get("s2:processing_baseline")):
            scale, offset = 1e-4, -0.1 if float(baseline) >= 4 else 0
        if item.properties.get("earthsearch:boa_offset_applied"):
            offset = 0
    units = _units(item, role) if scale else None
    return Band(
        name=name, role=role, units=units, wavelength_um=wavelength, scale=scale or 1, offset=offset
    )


def _sentinel2_band(key: str, wavelength_um: float | None) -> Band | None:
    """Common names do not tell its three red edges apart."""
    for band in MSI:
        near = abs((wavelength_um or 0) - (band.wavelength_um or 0)) < 0.015
        if near or band.name == band_code(key):
            return band
    return None


def _units(item: Item, role: Role | None) -> Units | None:
    level = f"{item.collection} {item.id}".lower()
    if role not in get_args(Role)[: get_args(Role).index("pan")]:
        return None
    if "l2" in level:
        return "kelvin" if role in ("thermal", "thermal2") else "surface_reflectance"
    return "toa_reflectance" if "l1c" in level else None


def _is_sentinel2(item: Item) -> bool:
    return str(item.properties.get("platform", "")).lower().startswith("sentinel-2")
