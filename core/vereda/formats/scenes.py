"""Sort the files that a user drops into scenes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vereda.engine.align import pixel_sides
from vereda.engine.grid import Grid
from vereda.errors import UnreadableFile, listing
from vereda.formats.archives import is_clutter
from vereda.formats.hints import date_in, role_in
from vereda.formats.products import Product
from vereda.formats.raster_file import OTHER_FORMATS, RasterFile
from vereda.formats.recognition import Products, one_spelling

_IMAGES = (".tif", ".tiff", ".gtif", ".gtiff", ".jp2", ".j2k", ".img")
_PICTURES = (".png", ".jpg", ".jpeg")
# A product's angle, aerosol, preview and second-best files.
_EXTRAS = re.compile(
    r"MSK_.*|T\d\d[A-Z]{3}_\d{8}T\d{6}_\w{3}(_\d0M)?|S2._MSIL.*QL|L[COTEM].*_("
    r"(SR_|ST_)?QA(_\w+)?|\w+_QA|SR_ATMOS_OPACITY|SR_AEROSOL|ST_[A-Z]{4,5}|[SV][AZ]A|CFMASK\w*|BQA|"
    r"(GM_)?B\d+(_VCID_\d)?|(TOA|BT|AZIMUTH|ZENITH)_BAND\d+)"
)
SIDECARS = (
    ".hdr", ".xml", ".aux", ".ovr", ".msk", ".rrd", ".ige", ".rde", ".prj", ".wld", ".tfw", ".tifw",
    ".j2w", ".jgw", ".pgw", ".igw", ".sta", ".enp", ".qml", ".rpb", ".imd", ".txt", ".json",
)  # fmt: skip


@dataclass(frozen=True)
class SceneFiles:
    name: str
    paths: tuple[Path, ...]
    """In band order."""
    notes: tuple[str, ...] = ()
    is_pan: bool = False


def in_band_order(paths: Sequence[Path]) -> list[Path]:
    """Sort by date and then by name as people count, so that B2 comes before B10."""

    def natural(path: Path) -> tuple[str, str]:
        counted = re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.stem.casefold())
        return str(date_in(path.name)), counted

    return sorted(paths, key=natural)


def product_scenes(product: Product) -> list[SceneFiles]:
    """The product's multispectral scene, then its panchromatic one if it has that band."""
    pan = tuple(entry.path for entry in product.files if entry.band.role == "pan")
    rest = tuple(entry.path for entry in product.files if entry.band.role != "pan")
    scenes = [SceneFiles(f"Pan of {product.name}", pan, is_pan=True)] if pan else []
    if any(entry.band.role not in ("pan", "quality") for entry in product.files):
        notes = []
        if product.missing:
            notes.append(f"{product.name} came without {listing(product.missing, 13)}.")
        if not any(entry.band.role == "quality" for entry in product.files):
            notes.append(f"{product.name} came without a quality band, so clouds are not masked.")
        scenes.insert(0, SceneFiles(product.name, rest, tuple(notes)))
    if not scenes:
        raise UnreadableFile(
            f"None of the bands of {product.name} came with its metadata file. "
            "Put them beside it, under their original names."
        )
    return scenes


def find_scenes(files: Sequence[Path], products: Products) -> list[SceneFiles]:
    """A scene for each product, each file of several bands, and each set of single-band files
    that cover the same ground.
    """
    found = [products.described_by(path) for path in one_spelling(files)]
    images = in_band_order([path for path in files if _is_image(path, files, bool(found))])
    for path in images:
        owner = products.owner(path)
        if owner and owner[1].path == path and not any(_is_of(path, p) for p in found):
            found.append(owner[0].among(files))
    scenes = [scene for product in found for scene in product_scenes(product)]
    used = {path for scene in scenes for path in scene.paths}
    loose = [
        p for p in images if p not in used and not (used and _EXTRAS.fullmatch(p.stem.upper()))
    ]
    scenes += _loose_scenes(loose)
    if not scenes:
        raise UnreadableFile(
            f"There is no image among {listing([path.name for path in files], 4) or 'the files'}. "
            "Add a GeoTIFF, JPEG 2000, ERDAS or ENVI file, or a Landsat or Sentinel-2 product."
        )
    return scenes


def same_ground(grid: Grid, other: Grid) -> bool:
    """Whether the corners agree to within the larger pixel."""
    if grid.crs != other.crs:
        return False
    larger = max(*pixel_sides(grid, grid.crs), *pixel_sides(other, grid.crs))
    return bool(np.abs(np.subtract(grid.outline(), other.outline())).max() < larger * 0.99)


def _is_image(path: Path, files: Sequence[Path], among_products: bool) -> bool:
    suffix = path.suffix.lower()
    if suffix in _IMAGES:
        return True
    if suffix in SIDECARS or is_clutter(path):
        return False
    if suffix in _PICTURES:  # beside other images, one without a world file is a preview
        placed = any(path.with_suffix(world).exists() for world in (".pgw", ".jgw", ".wld"))
        others = among_products or any(file.suffix.lower() in _IMAGES for file in files)
        return placed or not others
    headers = (path.with_suffix(".hdr"), path.with_suffix(".HDR"), Path(f"{path}.hdr"))
    return len(files) == 1 or suffix in OTHER_FORMATS or any(map(Path.exists, headers))


def _is_of(path: Path, product: Product) -> bool:
    """Whether this is one of its bands, or a Sentinel-2 band again at a coarser size."""
    name = re.sub(r"_\d0m$", "", path.stem)
    return any(
        entry.path == path or (name != path.stem and entry.path.stem.startswith(name))
        for entry in product.files
    )


def _loose_scenes(paths: list[Path]) -> list[SceneFiles]:
    groups: list[tuple[Grid | None, list[Path]]] = []
    for path in paths:
        file = RasterFile(path)
        is_band = len(file.bands) == 1 and role_in(path.stem) not in ("elevation", "pan")
        grid = file.grid if is_band and file.info.legend is None else None
        for other, members in groups:
            if grid and other and same_ground(grid, other):
                members.append(path)
                break
        else:
            groups.append((grid, [path]))
    return [SceneFiles(_shared_name(members), tuple(members)) for _, members in groups]


def _shared_name(paths: list[Path]) -> str:
    """What the names have in common, up to the last whole word."""
    if len(paths) == 1:
        return paths[0].stem
    words = zip(*(re.split(r"(?=[_ .])", path.stem) for path in paths), strict=False)
    shared = ""
    for alternatives in words:
        if len(set(alternatives)) > 1:
            break
        shared += alternatives[0]
    return shared or f"{paths[0].stem} and {len(paths) - 1} more"
