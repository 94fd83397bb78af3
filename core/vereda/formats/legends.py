"""Legends as CSV or XLSX tables, and as QGIS styles."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from pydantic import ValidationError

from vereda.engine.legend import MAX_CLASSES, MAX_CODE, Legend, LegendClass, name_key
from vereda.engine.values import Cell, csv_bytes
from vereda.errors import LimitExceeded, UnreadableFile, UnsuitableInput, explain, listing
from vereda.formats.sidecars import qgis_style
from vereda.formats.tables import column_key, read_sheets, require_size
from vereda.formats.vectors import as_label

LegendFormat = Literal["csv", "qml"]
MAX_LEGEND_BYTES = 10_000_000
# The surest name first.
_HEADERS = {
    "code": ("code", "classcode", "value", "codigo", "valor", "classid", "pixelvalue", "id"),
    "name": ("name", "classname", "class", "label", "nome", "nombre", "classe", "clase"),
    "colour": ("colour", "color", "hex", "hexcode", "rgb", "cor", "couleur"),
    "parent": ("parent", "parentcode"),
    "red": ("red", "r"),
    "green": ("green", "g"),
    "blue": ("blue", "b"),
}


class _Entry(NamedTuple):
    where: str
    code: str
    name: str
    colour: str
    parent: str = ""


def read_legend(path: Path, encoding: str | None = None) -> Legend:
    """Classes with no code or colour are given one."""
    if not path.is_file():
        raise UnreadableFile(f"There is no file {path}.")
    require_size(path, MAX_LEGEND_BYTES)
    entries = _style_entries(path) if path.suffix.lower() == ".qml" else _rows(path, encoding)
    if len(entries) > MAX_CLASSES:
        raise LimitExceeded(f"{path.name} is past the limit of {MAX_CLASSES:,} classes.")
    codes = [_code(entry.code, entry.where) for entry in entries]
    spare = iter(range(max([0, *filter(None, codes)]) + 1, 2 * MAX_CODE))
    classes: dict[int | str, LegendClass] = {}
    for entry, stated in zip(entries, codes, strict=True):
        code = next(spare) if stated is None else stated
        try:
            made = LegendClass(
                code=code, name=" ".join(entry.name.split()) or str(code), colour=_colour(entry)
            )
        except ValidationError as error:
            raise UnsuitableInput(f"{entry.where}: {explain(error.errors())}.") from error
        if twin := classes.get(code) or classes.get(name_key(made.name)):
            raise UnsuitableInput(
                f"{entry.where} repeats the code or name of {twin.code}, '{twin.name}'. Give each "
                "class its own."
            )
        classes |= {code: made, name_key(made.name): made}
    return _completed([c for key, c in classes.items() if key == c.code], entries, path.name)


def legend_bytes(legend: Legend, kind: LegendFormat) -> bytes:
    if kind == "qml":
        return qgis_style(legend)
    rows: list[list[Cell]] = [[c.code, c.name, c.colour, c.parent] for c in legend.classes]
    return csv_bytes([["code", "name", "colour", "parent"], *rows])


def _completed(classes: list[LegendClass], entries: list[_Entry], source: str) -> Legend:
    """Fill in the parents, named by code or name, and the colours that were left blank."""
    plain = Legend.of(classes)
    pairs = [*zip(classes, entries, strict=True)]
    coloured = Legend.of(made for made, entry in pairs if entry.colour)
    coloured = coloured.including(made.name for made, entry in pairs if not entry.colour)
    complete = []
    for made, entry in pairs:
        label = as_label(entry.parent)
        parent = None if label is None else plain.find(label)
        if label is not None and parent is None:
            raise UnsuitableInput(f"{entry.where} has the parent '{label}', which is not a class.")
        colour = (coloured.find(made.name) or made).colour
        complete.append(
            made.model_copy(update={"parent": parent and parent.code, "colour": colour})
        )
    try:
        return Legend.of(complete)
    except ValidationError as error:
        raise UnsuitableInput(f"In {source}, {explain(error.errors())}.") from error


def _columns(names: Sequence[str]) -> dict[str, str]:
    keys = {column_key(name): name for name in names}
    return {
        role: found[0]
        for role, spellings in _HEADERS.items()
        if (found := [keys[spelling] for spelling in spellings if spelling in keys])
    }


def _rows(path: Path, encoding: str | None) -> list[_Entry]:
    def is_header(names: Sequence[str]) -> bool:
        return len(found := _columns(names)) > 1 and bool({"code", "name"} & found.keys())

    sheets = [sheet for sheet in read_sheets(path, is_header, encoding) if sheet.rows]
    sheets = [s for s in sheets if is_header([*s.columns])] or sheets
    if len(sheets) > 1:
        names = listing(sheet.name for sheet in sheets)
        raise UnsuitableInput(f"{path.name} has the sheets {names}. Keep only the legend's.")
    if not sheets or "name" not in _columns([*sheets[0].columns]):
        raise UnsuitableInput(
            f"{path.name} needs a header row with the columns code, name and colour, and a row for "
            "each class."
        )
    [sheet] = sheets
    cells = {role: sheet.columns[name] for role, name in _columns([*sheet.columns]).items()}
    entries = []
    for place, number in enumerate(sheet.rows):
        row = dict.fromkeys(_HEADERS, "") | {role: some[place] for role, some in cells.items()}
        colour = row["colour"] or " ".join([row["red"], row["green"], row["blue"]]).strip()
        where = f"Row {number} of {path.name}"
        if row["code"] or row["name"]:
            entries.append(_Entry(where, row["code"], row["name"], colour, row["parent"]))
    return entries


def _style_entries(path: Path) -> list[_Entry]:
    """The classes of a paletted or pseudocolour raster style, or of a categorised vector style."""
    try:
        root = ElementTree.parse(path).getroot()
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise UnreadableFile(
            f"{path.name} is not a QGIS style ({error}). Save it again."
        ) from error
    items = [*root.iter("paletteEntry"), *root.iterfind(".//colorrampshader/item")]
    found = [
        (item.get("value", ""), item.get("label", ""), item.get("color", "")) for item in items
    ]
    colours = {
        symbol.get("name"): setting.get("value") or setting.get("v", "")
        for symbol in root.iterfind(".//renderer-v2/symbols/symbol")
        for setting in symbol.iterfind("layer//*")
        if (setting.get("name") or setting.get("k")) == "color"
    }
    for category in root.iter("category"):
        if (value := category.get("value", "")) not in ("", "NULL"):  # "all other values"
            colour = colours.get(category.get("symbol"), "")
            coded = isinstance(as_label(value), int)
            found.append(
                (value, category.get("label", ""), colour) if coded else ("", value, colour)
            )
    if not found:
        raise UnsuitableInput(
            f"{path.name} holds no classes. In QGIS, style the layer as paletted or categorised."
        )
    return [_Entry(f"Class {n} of {path.name}", *entry) for n, entry in enumerate(found, 1)]


def _code(text: str, where: str) -> int | None:
    if isinstance(code := as_label(text), str) or not 0 <= (code or 0) <= MAX_CODE:
        raise UnsuitableInput(
            f"{where} has the code '{text[:40]}'. Use a whole number from 0 to {MAX_CODE}."
        )
    return code


def _colour(entry: _Entry) -> str:
    from PIL.ImageColor import getrgb

    text = entry.colour.strip() or "black"
    if numbers := re.match(r"\(?(\d{1,3})[,; ]+(\d{1,3})[,; ]+(\d{1,3})\b", text):
        text = f"rgb({','.join(numbers.groups())})"
    try:
        return "#" + bytes(getrgb(re.sub(r"^(?=[0-9a-fA-F]{6}$)", "#", text))[:3]).hex()
    except ValueError as error:
        raise UnsuitableInput(
            f"{entry.where} has the colour '{text[:40]}'. Write it as #1b7837 or 27, 120, 55."
        ) from error
