"""A report's tables as a workbook or as CSV files. No text in them runs as a formula."""

import zipfile
from collections import Counter
from pathlib import Path

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from vereda.engine import Table
from vereda.engine.values import Cell, csv_bytes
from vereda.report import methods
from vereda.report.content import Report

Rows = list[list[Cell]]
_LONGEST_HEADING = 60


def table_name(table: Table) -> str:
    return str(getattr(table, "type", "table")).replace("_", " ").capitalize()


def sheets(report: Report) -> dict[str, Rows]:
    """By names that are the product's own, so that any is fit for a sheet or a file."""
    found: dict[str, Rows] = {}
    seen = Counter[str]()
    for table in report.tables:
        seen[name := table_name(table)] += 1
        notes: Rows = [["Note", note] for note in table.notes]
        found[name if seen[name] == 1 else f"{name} {seen[name]}"] = table.rows() + notes
    found["Legend"] = [["Code", "Class", "Colour"]]
    found["Legend"] += [[c.code, c.name, c.colour] for c in report.legend.classes]
    found["About"] = [["Map", report.title], ["Written", report.written.isoformat()]]
    found["About"] += [["Methods", methods.text(report)]]
    found["About"] += [["Note", note] for note in report.notes]
    return found


def write_csv_files(report: Report, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, rows in sheets(report).items():
            archive.writestr(f"{name.lower().replace(' ', '-')}.csv", csv_bytes(rows))


def write_workbook(report: Report, path: Path) -> None:
    book = Workbook()
    book.remove(book.worksheets[0])
    for name, rows in sheets(report).items():
        _fill(book.create_sheet(name[:31]), rows)
    about = book["About"]
    about.column_dimensions["B"].width = 110
    for row in about.iter_rows():
        for cell in row:
            cell.alignment = Alignment(wrap_text=True, vertical="top")
    book.save(path)


def _fill(sheet: Worksheet, rows: Rows) -> None:
    widths, bold = Counter[int](), Font(bold=True)
    for number, row in enumerate(rows):
        heads = (number == 0 or not rows[number - 1]) and row[:1] != ["Basis"]
        for column, value in enumerate(row, 1):
            cell = sheet.cell(number + 1, column)
            if isinstance(value, str):
                cell.value = ILLEGAL_CHARACTERS_RE.sub(" ", value).translate(
                    {0xFFFE: 32, 0xFFFF: 32}
                )
                cell.data_type = "s"  # openpyxl takes "=..." for a formula, and "#N/A" for an error
                cell.quotePrefix = True
                if len(value) <= _LONGEST_HEADING:
                    widths[column] = max(widths[column], len(value) + 2)
            elif value is not None:
                cell.value = value
                if isinstance(value, float):
                    cell.number_format = "#,##0.00" if abs(value) > 1 else "0.0000"
            if heads:
                cell.font = bold
    for column, width in widths.items():
        sheet.column_dimensions[get_column_letter(column)].width = max(width, 13)
