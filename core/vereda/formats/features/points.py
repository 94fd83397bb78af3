"""Field points from a table, or shapes from its column of well-known text."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import shapely
from rasterio.crs import CRS

from vereda.engine.grid import WGS84
from vereda.engine.values import Array
from vereda.errors import NeedsChoice, UnsuitableInput, listing
from vereda.formats.features import coordinates
from vereda.formats.features.layer import (
    Layer,
    ReadOptions,
    Records,
    numbered,
    objects,
    require_within_limits,
)
from vereda.formats.tables import Sheet, column_key, read_sheets

_NAMED = "(?:decimal|gps|point|coord|coordenada|utm)?(?:{})(?:dd|deg|degrees|m|coord|utm|wgs84)?"
# The surest pair first.
_COLUMN_PAIRS = [
    (re.compile(_NAMED.format(x)), re.compile(_NAMED.format(y)))
    for x, y in (
        ("longitude?|longitudine|long?|lng", "latitude?|latitudine|lat"),
        ("easting|east|l?este|rechtswert", "northing|north|norte|hochwert"),
        ("x", "y"),
        ("e", "n"),
    )
]
_SHAPE_COLUMNS = ("wkt", "geometry", "geom", "wktgeom", "thegeom")
_SUMMARIES = ("total", "totals", "grandtotal", "sum", "average")
_MOST_NESTED = 8


def table_layers(path: Path, options: ReadOptions, crs: CRS | None) -> list[Layer]:
    def is_header(names: Sequence[str]) -> bool:
        return bool(_place_columns(names, options, crs))

    return [
        Layer(sheet.name, partial(_read, sheet, options, crs), is_header([*sheet.columns]))
        for sheet in read_sheets(path, is_header, options.encoding)
        if sheet.rows
    ]


def _place_columns(names: Sequence[str], options: ReadOptions, crs: CRS | None) -> tuple[str, ...]:
    """The columns of x and y, or the one of shapes, or none if that is unclear."""
    keys = {name: column_key(name) for name in names}
    projected = crs is not None and crs.is_projected
    for patterns in _COLUMN_PAIRS[1:] + _COLUMN_PAIRS[:1] if projected else _COLUMN_PAIRS:
        pair = [
            [name for name in keys if name.casefold() == given.strip().casefold()]
            if given
            else [name for name, key in keys.items() if pattern.fullmatch(key)]
            for given, pattern in zip((options.x, options.y), patterns, strict=True)
        ]
        if all(pair):
            found = (*pair[0], *pair[1])
            return found if len(found) == 2 else ()
    shapes = [name for name, key in keys.items() if key in _SHAPE_COLUMNS]
    return (shapes[0],) if shapes and not (options.x or options.y) else ()


def _read(sheet: Sheet, options: ReadOptions, crs: CRS | None) -> Records:
    require_within_limits(sheet.source, len(sheet.rows))
    places = _place_columns([*sheet.columns], options, crs)
    if not places:
        raise NeedsChoice(
            f"Choose the two coordinate columns of {sheet.source} among "
            f"{listing(sheet.columns, 20)}. The table needs a header row, and commas, semicolons "
            "or tabs between its cells.",
            "columns",
            [*sheet.columns],
        )
    texts = [sheet.columns[name] for name in places]
    if len(places) == 1:
        geometries = _shapes(texts[0])
        xy = shapely.get_coordinates(geometries)
    else:
        xy = _numbers(sheet, texts, crs, named=_in_degrees(places))
        geometries = shapely.points(xy)
        geometries[~np.isfinite(xy).all(axis=1)] = None
    usable = ~shapely.is_missing(geometries)
    # A spreadsheet's last row may sum the coordinates.
    usable[-1] &= not any(column_key(cells[-1]) in _SUMMARIES for cells in sheet.columns.values())
    if not usable.any():
        raise UnsuitableInput(
            f"No row of {sheet.source} has coordinates in {listing(places)}: row {sheet.rows[0]} "
            f"has {listing(repr(column[0][:40]) for column in texts)}. Write them as numbers."
        )
    lost = np.array(sheet.rows)[~usable]
    notes = sheet.notes + numbered(
        "Left out, with no readable coordinates", sheet.source, lost, "row"
    )
    if crs is None and (_in_degrees(places) or _fit_degrees(xy)):
        crs = WGS84
        notes += (f"{sheet.source} was read as longitude and latitude in WGS 84.",)
    fields = {name: objects(cells)[usable] for name, cells in sheet.columns.items()}
    found = dict(zip("xy", places, strict=True)) if len(places) == 2 else {}
    found |= {"encoding": sheet.encoding} if sheet.encoding else {}
    return Records(geometries[usable], fields, crs, notes, found, np.array(sheet.rows)[usable])


def _in_degrees(places: Sequence[str]) -> bool:
    return bool(_COLUMN_PAIRS[0][0].fullmatch(column_key(places[0])))


def _fit_degrees(xy: Array) -> bool:
    """Whether most positions could be longitude and latitude."""
    known = xy[np.isfinite(xy).all(axis=1)]
    return 2 * int((np.abs(known) <= (360, 90)).all(axis=1).sum()) > len(known)


def _numbers(sheet: Sheet, texts: list[list[str]], crs: CRS | None, named: bool) -> Array:
    if crs is None or crs.is_geographic:
        angles = np.array([[*map(coordinates.degrees, column)] for column in texts]).T
        if crs is not None or named or _fit_degrees(angles):
            return angles
    unclear = (
        (row, text)
        for column in texts
        for row, text in zip(sheet.rows, column, strict=True)
        if coordinates.reads_either_way(text)
    )
    mark = None
    if first := next(unclear, None):
        mark = coordinates.decimal_mark(text for column in texts for text in column)
        if mark is None:
            raise UnsuitableInput(
                f"In row {first[0]} of {sheet.source}, {first[1]} could have a decimal mark or a "
                "thousands mark. Save the coordinates without thousands marks."
            )
    return np.array([[coordinates.distance(text, mark) for text in column] for column in texts]).T


def _shapes(texts: list[str]) -> Array:
    # Deeply nested collections would overflow the parser's stack.
    flat = objects(t if t.upper().count("COLLECTION") <= _MOST_NESTED else None for t in texts)
    return np.asarray(shapely.from_wkt(flat, on_invalid="fix"))
