"""Open a user's image so that GDAL reads nothing but that file and its own sidecars."""

import math
from pathlib import Path

import numpy as np
import rasterio
from rasterio.errors import RasterioError
from rasterio.io import DatasetReader

from vereda.engine.align import MAX_PIXELS
from vereda.errors import LimitExceeded, UnreadableFile

DRIVERS = ["GTiff", "JP2OpenJPEG", "HFA", "PNG", "JPEG", "ENVI"]
MAX_BANDS = 2000
MAX_STORED_BYTES = 200 * 10**9
MAX_BLOCK_BYTES = 512 * 2**20


def open_dataset(path: Path, drivers: list[str] = DRIVERS) -> DatasetReader:
    if not path.is_file():
        raise UnreadableFile(f"There is no file {path}.")
    with rasterio.Env():
        return DatasetReader(path.absolute(), driver=drivers, sharing=False)


def vetted(path: Path) -> DatasetReader:
    """Open the file, unless it or a sidecar points elsewhere or it is past a limit.

    A list of drivers is not enough: GDAL opens overviews and masks with any driver, some of which
    follow paths and addresses, and it does so as soon as it is asked whether there is a mask.
    """
    if path.is_file():
        _check_sidecars(path)
    dataset = open_dataset(path)
    check_content(dataset, path.name)
    if dataset.driver == "HFA":  # its pixels may be in a spill file, which it names
        folder = path.absolute().parent.resolve()
        if any(Path(name).parent.resolve() != folder for name in dataset.files):
            raise _points_elsewhere(path.name)
    if dataset.driver == "ENVI":
        _check_envi(dataset, path)
    return dataset


def check_content(dataset: DatasetReader, name: str) -> None:
    _check_overview_tag(dataset, name)
    if not dataset.count or "complex" in dataset.dtypes[0]:
        raise UnreadableFile(
            f"{name} holds no bands of real numbers. Export it as intensity or reflectance."
        )
    value_bytes = np.dtype(dataset.dtypes[0]).itemsize
    check_size(name, dataset.height * dataset.width, dataset.count, value_bytes)
    together = dataset.count if dataset.profile.get("interleave") == "pixel" else 1
    if math.prod(dataset.block_shapes[0]) * together * value_bytes > MAX_BLOCK_BYTES:
        raise LimitExceeded(
            f"{name} is stored in pieces of more than {MAX_BLOCK_BYTES // 2**20} MB. "
            "Export it as a tiled GeoTIFF."
        )


def check_size(name: str, pixels: int, bands: int, value_bytes: int) -> None:
    if pixels > MAX_PIXELS or bands > MAX_BANDS or pixels * bands * value_bytes > MAX_STORED_BYTES:
        raise LimitExceeded(
            f"{name} is past the limit of {MAX_PIXELS:,} pixels, {MAX_BANDS:,} bands or "
            f"{MAX_STORED_BYTES // 10**9} GB uncompressed. Split it."
        )


def _check_sidecars(path: Path) -> None:
    name, stem = path.name.lower(), path.stem.lower()
    drivers = {f"{name}.ovr": "GTiff", f"{name}.msk": "GTiff"}
    drivers |= {f"{name}.aux": "HFA", f"{stem}.aux": "HFA"}
    for sidecar in path.parent.iterdir():
        if (driver := drivers.get(sidecar.name.lower())) is None or sidecar == path:
            continue
        with sidecar.open("rb") as file:
            start = file.read(16)
        if driver == "HFA" and not start.upper().startswith(b"EHFA_HEADER_TAG"):
            continue  # another program's .aux, which GDAL ignores
        if not start.startswith((b"II*\0", b"II+\0", b"MM\0*", b"MM\0+", b"EHFA_HEADER_TAG\0")):
            raise _points_elsewhere(sidecar.name)
        _check_sidecars(sidecar)
        try:
            with open_dataset(sidecar, ["GTiff", "HFA"]) as dataset:
                _check_overview_tag(dataset, sidecar.name)
        except RasterioError as error:
            raise UnreadableFile(f"{sidecar.name} is damaged. Leave it out.") from error


def _check_overview_tag(dataset: DatasetReader, name: str) -> None:
    if dataset.get_tag_item("OVERVIEW_FILE", "OVERVIEWS") is not None:
        raise _points_elsewhere(name)


def _check_envi(dataset: DatasetReader, path: Path) -> None:
    """GDAL fills what a short ENVI file lacks with zeros."""
    is_packed = dataset.get_tag_item("file_compression", "ENVI") not in (None, "0")
    expected = dataset.count * dataset.height * dataset.width * np.dtype(dataset.dtypes[0]).itemsize
    if not is_packed and path.stat().st_size < expected:
        raise UnreadableFile(
            f"{path.name} is shorter than its .hdr says. Copy both files again from their source."
        )


def _points_elsewhere(name: str) -> UnreadableFile:
    return UnreadableFile(
        f"{name} refers to another file or address, which Vereda does not follow. "
        "Export the image as a single GeoTIFF, or leave out its .ovr, .msk and .aux files."
    )
