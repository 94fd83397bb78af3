"""A vendor's product: files that together are one scene, and what is known of each."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from vereda.engine.bands import Acquisition, Band
from vereda.engine.local import local
from vereda.engine.raster import Raster
from vereda.engine.values import Array
from vereda.errors import UnsuitableInput
from vereda.formats.masks import without_values
from vereda.formats.probe import probe

_CUT = r"(?:CLIP|CLIPPED|CROP|CROPPED|CUT|SUB|SUBSET|AOI|RECORTE)"


def vendor_name(path: Path) -> str:
    """The name in capitals, without what clipping or a second download has added to it."""
    stem = re.sub(rf"^{_CUT}_|[_ -]{_CUT}$| ?\(\d+\)$", "", path.stem.upper())
    return stem + path.suffix.upper()


def by_vendor_name(paths: Iterable[Path]) -> dict[str, Path]:
    """Where a band is there both whole and clipped, the whole one."""
    return {vendor_name(p): p for p in sorted(paths, key=lambda p: len(p.name), reverse=True)}


@dataclass(frozen=True)
class BandFile:
    path: Path
    band: Band
    recode: Callable[[Array], Array] | None = None
    """Turns a rare quality encoding into the one that `band.flags` names."""


@dataclass(frozen=True)
class Product:
    name: str
    acquisition: Acquisition
    files: tuple[BandFile, ...]
    fill: tuple[int, ...] = (0,)
    """The stored values that are not measurements."""
    notes: tuple[str, ...] = ()
    """What holds for any of its files."""
    missing: tuple[str, ...] = ()
    """The bands that the metadata lists and the folder lacks."""
    metadata: tuple[Path, ...] = ()

    def among(self, paths: Collection[Path]) -> "Product":
        return replace(self, files=tuple(e for e in self.files if e.path in paths), missing=())

    def describe(self, entry: BandFile, file: Raster) -> Raster:
        """One of the product's files, with its meaning."""
        band, notes = entry.band, (*self.notes, *file.notes)
        if entry.recode is not None:
            recode = entry.recode
            info = replace(file.info, bands=(band,), dtype=np.dtype("int16"), nodata=None)
            file = local(lambda block: recode(block.values.astype(np.int64)), file, info=info)
        elif len(file.bands) > 1:
            raise UnsuitableInput(
                f"{entry.path.name} is named like one band of {self.name}, and holds "
                f"{len(file.bands)}. Rename it."
            )
        if file.info.dtype.kind == "f" and (probe(file) % 1 > 0).any():
            note = (
                f"The files of {self.name} hold fractions, so they have been converted already. "
                "The product's scale and calibration were not applied: set the units."
            )
            plain = Band(name=band.name, role=band.role, wavelength_um=band.wavelength_um)
            return file.described(bands=(plain,), acquisition=self.acquisition, notes=(note,))
        described = file.described(bands=(band,), acquisition=self.acquisition, notes=notes)
        return without_values(described, self.fill)
