"""Find the product that a file belongs to."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from vereda.errors import LimitExceeded
from vereda.formats import landsat, sentinel2
from vereda.formats.archives import MAX_FILES, is_clutter
from vereda.formats.products import BandFile, Product, vendor_name


@dataclass
class Products:
    """Knows which product a file belongs to, looking at each folder once."""

    _owners: dict[tuple[Path, str], tuple[Product, BandFile]] = field(default_factory=dict)
    _nearby: dict[Path, list[Path]] = field(default_factory=dict)
    _read: dict[Path, Product] = field(default_factory=dict)

    def described_by(self, metadata: Path) -> Product:
        """The product of an MTL or MTD file."""
        if (product := self._read.get(metadata.with_suffix(""))) is not None:
            return product
        if landsat.MTL_NAME.fullmatch(metadata.name):
            product = landsat.from_mtl(metadata, _beside(metadata))
        else:
            product = sentinel2.from_mtd(metadata, files_under(metadata.parent))
        self._read[metadata.with_suffix("")] = product
        self._owners |= {_key(entry.path): (product, entry) for entry in product.files}
        return product

    def owner(self, path: Path) -> tuple[Product, BandFile] | None:
        if path.parent not in self._nearby:
            self._look_around(path)
        for metadata in self._nearby[path.parent]:
            if _may_describe(metadata, path):
                self.described_by(metadata)
        return self._owners.get(_key(path))

    def _look_around(self, path: Path) -> None:
        beside = _beside(path)
        for product in (*landsat.from_names(beside), *sentinel2.from_names(beside)):
            for entry in product.files:
                self._owners.setdefault(_key(entry.path), (product, entry))
        safe = [folder for folder in path.parents[:5] if folder.suffix == ".SAFE"]
        above = [file for folder in safe for file in folder.glob("MTD_*")]
        self._nearby[path.parent] = one_spelling([*beside, *above])


def _key(path: Path) -> tuple[Path, str]:
    """A clipped copy of a band means what the band means."""
    return path.parent, Path(vendor_name(path)).stem


def _may_describe(metadata: Path, image: Path) -> bool:
    """Judged by name, so that another product's damaged metadata does not stop this file."""
    if found := landsat.MTL_NAME.fullmatch(metadata.name):
        # The oldest ETM+ files differ in their third character.
        return bool(found[1]) and vendor_name(image)[3:].startswith(found[1].upper()[3:] + "_")
    return sentinel2.FILE_NAME.fullmatch(vendor_name(image)) is not None


def is_metadata(path: Path) -> bool:
    return any(kind.fullmatch(path.name) for kind in (landsat.MTL_NAME, sentinel2.MTD_NAME))


def one_spelling(paths: Iterable[Path]) -> list[Path]:
    """The metadata files among the paths, once for each product that has txt, xml and json."""
    return list({path.with_suffix(""): path for path in paths if is_metadata(path)}.values())


def files_under(folder: Path) -> list[Path]:
    entries = list(islice(folder.rglob("*"), MAX_FILES + 1))
    if len(entries) > MAX_FILES:
        raise LimitExceeded(
            f"{folder.name or 'The folder'} holds more than {MAX_FILES:,} files. "
            "Put the scene in a folder of its own."
        )
    return sorted(path for path in entries if path.is_file() and not is_clutter(path))


def _beside(path: Path) -> list[Path]:
    return sorted(path.parent.iterdir()) if path.parent.is_dir() else []
