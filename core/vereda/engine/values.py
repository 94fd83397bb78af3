"""What whole operations leave behind: models and tables."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from vereda.engine.bands import Band, Frozen
from vereda.engine.legend import Legend
from vereda.errors import LimitExceeded, UnreadableFile

Array = NDArray[Any]
Arrays = dict[str, Array]
Cell = str | int | float | None
_MAX_UNPACKED_BYTES = 2**28  # for a file that another program has compressed; ours are not


class ModelInfo(Frozen):
    method: str
    params: dict[str, Any]
    bands: tuple[Band, ...]
    legend: Legend
    codes: tuple[int, ...]
    """The code of each class that was trained, in the order of the model's scores."""
    training_pixels: tuple[int, ...]
    training_digest: str | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted classifier as plain arrays and JSON, so that opening one never runs code."""

    info: ModelInfo
    arrays: Arrays

    @property
    def notes(self) -> tuple[str, ...]:
        return self.info.notes

    def save(self, path: Path) -> None:
        described = np.frombuffer(self.info.model_dump_json().encode(), np.uint8)
        save_arrays(path, self.arrays | {"info": described})

    @classmethod
    def load(cls, path: Path) -> "Model":
        try:
            with ZipFile(path) as archive:
                unpacked = sum(entry.file_size for entry in archive.infolist())
            if unpacked > max(_MAX_UNPACKED_BYTES, path.stat().st_size):
                raise LimitExceeded(f"{path.name} unpacks to over 256 MB. Export it again.")
            arrays = {name: np.asarray(array) for name, array in load_arrays(path).items()}
            return cls(ModelInfo.model_validate_json(arrays.pop("info").tobytes()), arrays)
        except (LimitExceeded, FileNotFoundError):
            raise
        except Exception as error:  # damage surfaces as any of a dozen types, from three parsers
            raise UnreadableFile(f"{path.name} is not a model that Vereda wrote.") from error


class Table(BaseModel):
    """Figures that an operation reports. Each kind of table is a subclass with its own `type`."""

    model_config = ConfigDict(defer_build=True, json_schema_serialization_defaults_required=True)

    notes: tuple[str, ...] = ()

    def rows(self) -> list[list[Cell]]:
        """The table as a spreadsheet shows it."""
        raise NotImplementedError

    def to_csv(self) -> bytes:
        notes: list[list[Cell]] = [[note] for note in self.notes]
        return csv_bytes(self.rows() + notes)


def csv_bytes(rows: list[list[Cell]]) -> bytes:
    """Rows as CSV that spreadsheets open as UTF-8, and in which no text runs as a formula."""
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _inert(cell: Cell) -> Cell:
    formula = isinstance(cell, str) and cell.lstrip().lstrip("' ").startswith(("=", "+", "-", "@"))
    return f"'{cell}" if formula else cell


def save_arrays(path: Path, arrays: Arrays) -> None:
    with path.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def load_arrays(path: Path) -> Arrays:
    with np.load(path, allow_pickle=False) as archive:
        return dict(archive)
