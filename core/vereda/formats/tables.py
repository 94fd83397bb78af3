"""Read tables as people and spreadsheets save them: CSV and XLSX."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vereda.errors import LimitExceeded, UnreadableFile, VeredaError
from vereda.formats.text import decode, encoding_notes

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
MAX_TEXT_BYTES = 200_000_000
MAX_CELLS = 30_000_000
_TITLE_ROWS = 50
_SNIFFED_CHARACTERS = 20_000
HeaderTest = Callable[[Sequence[str]], object]


@dataclass(frozen=True)
class Sheet:
    """Text under a header, without the empty rows and columns or any title above it."""

    source: str
    name: str
    columns: dict[str, list[str]]
    rows: list[int]
    """The number that a spreadsheet shows beside each row."""
    encoding: str | None = None
    notes: tuple[str, ...] = ()


def read_sheets(path: Path, is_header: HeaderTest, encoding: str | None = None) -> list[Sheet]:
    """A workbook's sheets, or a CSV file as one.

    The header is the first row that `is_header` accepts, or else the first of the fullest rows.
    """
    require_size(path, MAX_TEXT_BYTES)
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        return _workbook(path, is_header)
    from clevercsv import Detector

    text, used = decode(path.read_bytes(), path.name, encoding)
    if "\0" in text:
        raise UnreadableFile(f"{path.name} is not plain text. Save it as CSV in UTF-8.")
    dialect = Detector().detect(text[:_SNIFFED_CHARACTERS], delimiters=[",", ";", "\t", "|"])
    csv.field_size_limit(MAX_TEXT_BYTES)  # one cell can hold a whole polygon
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=(dialect and dialect.delimiter) or ",",
        skipinitialspace=True,
        strict=True,
    )
    try:
        rows = _filled(_counted(reader, path.name))
    except csv.Error as error:
        raise UnreadableFile(
            f"{path.name} has a stray quotation mark at or before line {reader.line_num}. "
            "Remove it."
        ) from error
    columns, numbers = _under_header(rows, is_header, path.name, ragged=False)
    columns = {name: [*map(_unguarded, cells)] for name, cells in columns.items()}
    notes = () if encoding else encoding_notes(path.name, used)
    return [Sheet(path.name, path.stem, columns, numbers, used, notes)]


def column_key(name: str) -> str:
    """A header without its letter case, accents, punctuation or bracketed unit."""
    return re.sub(r"[(\[].{0,40}|[\W_]", "", unicodedata.normalize("NFKD", name).casefold())


def require_size(path: Path, limit: int, size: int | None = None) -> None:
    if (path.stat().st_size if size is None else size) > limit:
        raise LimitExceeded(
            f"{path.name} is past the limit of {limit // 10**6:,} MB for this kind of file. "
            "Split it."
        )


def _workbook(path: Path, is_header: HeaderTest) -> list[Sheet]:
    from openpyxl import load_workbook

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            unpacked = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
            require_size(path, MAX_TEXT_BYTES, unpacked)
            book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
            tabs: list[Any] = [tab for tab in book.worksheets if tab.sheet_state == "visible"]
            sheets, spent = [], [0]
            for tab in tabs:
                tab.reset_dimensions()  # some programs state a wrong size
                rows = _filled(_counted(tab.iter_rows(values_only=True), path.name, spent))
                found = _under_header(rows, is_header, path.name, ragged=True)
                sheets.append(Sheet(path.name, tab.title, *found))
            return sheets
    except VeredaError:
        raise
    except Exception as error:  # openpyxl lets any error through from a damaged file
        raise UnreadableFile(
            f"{path.name} cannot be read as a workbook. Save it again as XLSX with no password."
        ) from error


def _counted(
    rows: Iterable[Sequence[Any]], name: str, spent: list[int] | None = None
) -> Iterator[Sequence[Any]]:
    spent = spent or [0]
    for row in rows:
        spent[0] += max(len(row), 10)  # a row costs as much memory as several cells
        _require_cells(spent[0], name)
        yield row


def _require_cells(count: int, name: str) -> None:
    if count > MAX_CELLS:
        raise LimitExceeded(
            f"{name} is past the limit of {MAX_CELLS:,} cells. Delete the rows and columns that "
            "you do not need."
        )


def _filled(rows: Iterable[Sequence[Any]]) -> list[tuple[int, list[str]]]:
    texts = (["" if cell is None else str(cell).strip() for cell in row] for row in rows)
    return [(number, row) for number, row in enumerate(texts, 1) if any(row)]


def _under_header(
    rows: list[tuple[int, list[str]]], is_header: HeaderTest, name: str, ragged: bool
) -> tuple[dict[str, list[str]], list[int]]:
    if not rows:
        return {}, []
    top = [row for _, row in rows[:_TITLE_ROWS]]
    header = max(top, key=lambda row: (True, 0) if is_header(row) else (False, sum(map(bool, row))))
    body = rows[top.index(header) + 1 :]
    _require_cells(len(header) * len(body), name)
    for number, row in [] if ragged else body:
        if any(row[len(header) :]):
            raise UnreadableFile(
                f"Row {number} of {name} has more cells than the header. Put quotation marks "
                "around values that hold the separator, such as numbers with a decimal comma."
            )
    columns, repeats = {}, Counter(header)
    for place, title in enumerate(header):
        cells = [row[place] if place < len(row) else "" for _, row in body]
        if title or any(cells):
            unique = title if title and repeats[title] == 1 else f"{title} column {place + 1}"
            columns[unique.strip()] = cells
    return columns, [number for number, _ in body]


def _unguarded(cell: str) -> str:
    """Without the apostrophe by which a CSV keeps a spreadsheet from running text as a formula."""
    return cell[1:] if cell[:1] == "'" and cell.lstrip("' ").startswith(tuple("=+-@")) else cell
