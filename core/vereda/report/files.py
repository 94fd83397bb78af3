"""Write a report in the format that a file's name asks for."""

from pathlib import Path
from typing import Literal, cast, get_args

import numpy as np

from vereda.engine import Context
from vereda.errors import UnsuitableInput, listing
from vereda.formats.atomic import atomic
from vereda.report.content import Report

ReportFormat = Literal["html", "xlsx", "zip", "png", "gpkg"]
"""A file's suffix. A zip holds the tables as CSV."""


def report_format(path: Path) -> ReportFormat:
    if (kind := path.suffix[1:].lower()) not in get_args(ReportFormat):
        raise UnsuitableInput(
            f"A report cannot be written as {path.name}. The suffixes are "
            f"{listing(get_args(ReportFormat))}; a zip holds the tables as CSV."
        )
    return cast(ReportFormat, kind)


def write_report(
    report: Report, path: Path, context: Context | None = None, static: Path | None = None
) -> None:
    """Each format imports its own library, as they are slow to load."""
    kind, classes = report_format(path), report.legend.classes
    with atomic(path) as partial:
        if kind == "html":
            from vereda.report.page import report_html

            partial.write_bytes(report_html(report, context, static).encode())
        elif kind == "png":
            from vereda.report.figure import map_png

            partial.write_bytes(map_png(report.class_map, context, report.title))
        elif kind == "gpkg":
            from vereda.formats.polygons import write_polygons

            codes = np.array(report.legend.codes)
            columns = {
                "class": np.array([entry.name for entry in classes], object),
                "colour": np.array([entry.colour for entry in classes], object),
            }
            write_polygons(report.class_map, partial, codes, columns, context, "map", "code")
        else:
            from vereda.report.spreadsheets import write_csv_files, write_workbook

            (write_workbook if kind == "xlsx" else write_csv_files)(report, partial)
