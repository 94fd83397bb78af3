"""GeoPackage, shapefile, FlatGeobuf and GPX, through GDAL.

GDAL picks its driver by a file's content, and some drivers follow links. So it sees only a private
copy, with the sidecars named here, of a file that starts as its format must.
"""

import shutil
import sqlite3
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from xml.etree import ElementTree

import shapely

from vereda.errors import NeedsChoice, UnreadableFile
from vereda.formats.crs import parse_crs
from vereda.formats.features.layer import MAX_FILE_BYTES, Layer, Records, require_within_limits
from vereda.formats.tables import MAX_TEXT_BYTES, require_size
from vereda.formats.text import decode, encoding_notes

SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
_SIGNATURES = {".gpkg": b"SQLite format 3\0", ".shp": b"\0\0\x27\x0a", ".fgb": b"fgb\x03fgb"}
_VAGUE_CODE_PAGES = (b"\0", b"\x57")  # in a DBF: none, and "whatever this computer uses"
_FEATURE_TABLES = """
    SELECT name FROM sqlite_master JOIN gpkg_geometry_columns ON name = table_name COLLATE NOCASE
    WHERE type = 'table' AND rootpage > 0 ORDER BY sqlite_master.rowid"""
# Views and computed columns run the file's own SQL, and virtual tables can name other files.
_ACTIVE_PARTS = """
    SELECT name FROM sqlite_master AS part WHERE CASE
        WHEN type = 'view' THEN name LIKE 'gpkg%' OR name LIKE 'rtree%' OR name LIKE 'sqlite%'
        WHEN type != 'table' THEN 0
        WHEN rootpage > 0 THEN EXISTS (SELECT 1 FROM pragma_table_xinfo(part.name) WHERE hidden = 2)
        ELSE name NOT LIKE 'rtree%' OR sql NOT LIKE '% USING rtree(id, minx, maxx, miny, maxy)'
    END"""


def geopackage_layers(path: Path, scratch: Path) -> list[Layer]:
    log = path.with_name(f"{path.name}-wal")  # holds the last edits while a desktop GIS has it open
    copy = _private_copy({".gpkg": path} | ({".gpkg-wal": log} if log.is_file() else {}), scratch)
    with _reading(path), closing(sqlite3.connect(copy)) as database:
        if active := database.execute(_ACTIVE_PARTS).fetchone():
            raise UnreadableFile(
                f"{path.name} computes '{active[0]}' when it is opened, which Vereda does not "
                "allow. Export the samples to a new GeoPackage."
            )
        names = [name for (name,) in database.execute(_FEATURE_TABLES)]
    if not names:
        raise UnreadableFile(
            f"{path.name} holds no table of features. Export the layer or view to a new GeoPackage."
        )
    return [Layer(name, partial(_read, copy, path, name)) for name in names]


def flatgeobuf_layer(path: Path, scratch: Path) -> Layer:
    return Layer(path.stem, lambda: _read(_private_copy({".fgb": path}, scratch), path))


def shapefile_layer(
    path: Path, neighbours: Sequence[Path], scratch: Path, encoding: str | None
) -> Layer:
    def read() -> Records:
        named = {other.name.casefold(): other for other in neighbours}
        parts = {".shp": path}
        for suffix in SHAPEFILE_PARTS[1:]:
            if found := named.get((path.stem + suffix).casefold()):
                parts[suffix] = found
            elif suffix in (".shx", ".dbf"):
                raise UnreadableFile(
                    f"{path.name} came without {path.stem}{suffix}. A shapefile is several files: "
                    "give the .shp, .shx, .dbf and .prj together."
                )
        copy = _private_copy(parts, scratch)
        used, notes = encoding, tuple[str, ...]()
        table = parts[".dbf"].read_bytes()
        if not used and ".cpg" not in parts and table[29:30] in _VAGUE_CODE_PAGES:
            rows = table[int.from_bytes(table[8:10], "little") :]
            used = decode(rows, path.name)[1].replace("_", "-")
            notes = encoding_notes(path.name, used)
        records = _read(copy, path, encoding=used)
        return replace(records, notes=notes, found={"encoding": used or "as the file states"})

    return Layer(path.stem, read)


def gpx_layers(path: Path, scratch: Path) -> list[Layer]:
    require_size(path, MAX_TEXT_BYTES)
    with _reading(path), path.open("rb") as file:
        tags = set()
        for _, element in ElementTree.iterparse(file):
            tags.add(element.tag.rpartition("}")[2])
            element.clear()
    copy = _private_copy({".gpx": path}, scratch)

    def read(layer: str) -> Records:
        records = _read(copy, path, layer)
        fields = {name.removeprefix("ogr_"): values for name, values in records.fields.items()}
        return replace(records, fields=fields)

    layers = {"wpt": "waypoints", "rte": "routes", "trk": "tracks"}
    return [Layer(n, partial(read, n), tag == "wpt") for tag, n in layers.items() if tag in tags]


def _private_copy(parts: dict[str, Path], scratch: Path) -> Path:
    """Copy a file and its sidecars, given by suffix, and return the copy of the first."""
    folder = Path(mkdtemp(dir=scratch))
    for suffix, part in parts.items():
        require_size(part, MAX_FILE_BYTES)
        with part.open("rb") as file:
            if not file.read(16).startswith(_SIGNATURES.get(suffix, b"")):
                raise _unreadable(part)
        shutil.copyfile(part, folder / f"layer{suffix}")
    return folder / f"layer{next(iter(parts))}"


def _read(copy: Path, path: Path, layer: str | None = None, encoding: str | None = None) -> Records:
    import pyogrio.raw

    with _reading(path):
        info = pyogrio.read_info(copy, layer=layer, encoding=encoding, force_feature_count=True)
        require_within_limits(path.name, info["features"], fields=len(info["fields"]))
        meta, _, binary, columns = pyogrio.raw.read(
            copy, layer=layer, encoding=encoding, force_2d=True, datetime_as_string=True
        )
    if binary is None:
        raise _unreadable(path)
    # A vertex takes 16 bytes, so this refuses before the geometries are built.
    require_within_limits(path.name, len(binary), sum(len(b or b"") for b in binary) // 32)
    crs = parse_crs(meta["crs"]) if meta["crs"] else None
    # A GeoPackage must name some system, and has placeholders for none.
    if crs is not None and '["Undefined ' in crs.wkt[:30]:
        crs = None
    fields = dict(zip(meta["fields"], columns, strict=True))
    return Records(shapely.from_wkb(binary, on_invalid="fix"), fields, crs)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except UnicodeError as error:
        raise NeedsChoice(
            f"The text of {path.name} is not in the encoding stated. Give its encoding, such as "
            "cp1252.",
            "encoding",
        ) from error
    except (RuntimeError, ValueError, LookupError, SyntaxError, sqlite3.Error) as error:
        raise _unreadable(path) from error  # pyogrio's errors are RuntimeErrors


def _unreadable(path: Path) -> UnreadableFile:
    return UnreadableFile(
        f"{path.name} cannot be read: it is damaged, cut short, or not a {path.suffix} file. "
        "Export it again."
    )
