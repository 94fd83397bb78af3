"""Public labelled imagery, each set with its fixed training and test samples."""

from pathlib import Path
from typing import NamedTuple

from vereda.engine import Raster, Samples
from vereda.formats.images import open_image
from vereda.formats.vectors import read_samples

# Each set's image files and bands.
SETS: dict[str, tuple[str, list[int]]] = {
    "north-carolina-etm": ("lsat7_2000_[1-5]0.tif", []),
    "chiapas-etm": ("*1999*.gtif", [1, 2, 3, 4, 5, 6]),
    "costa-rica-tm": ("L5TSR_2001.tif", []),
    "leipzig-s2": ("leipzig_raster.tif", [1, 2, 3, 4, 5, 6, 7]),
    "slovenia-s2": ("S2_L1C_2015-07-11.tif", [2, 3, 4, 5, 6, 7, 8, 9, 12, 13]),
    "spain-radar": ("*S1Hand.tif", []),
    "zurich-quickbird": ("image.tif", []),
}


class Labelled(NamedTuple):
    image: Raster
    training: Samples
    test: Samples


def open_set(data: Path, name: str) -> Labelled:
    pattern, bands = SETS[name]
    image = open_image(sorted((data / name).glob(pattern)))
    training, test = (read_samples(data / name / f"{part}.gpkg") for part in ("train", "test"))
    return Labelled(image.select(bands) if bands else image, training, test)
