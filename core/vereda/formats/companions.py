"""The files that must travel with an image."""

from collections.abc import Sequence
from pathlib import Path

from vereda.formats.recognition import Products, files_under, is_metadata
from vereda.formats.scenes import SIDECARS, find_scenes

_NEEDED = {*SIDECARS, ".aux.xml"} - {".ovr", ".rrd", ".rde", ".txt", ".json", ".xml", ".qml"}


def with_companions(paths: Sequence[Path]) -> list[Path]:
    """The files, with their sidecars and metadata. A folder or an MTL file brings its images."""
    products, files = Products(), []
    for path in paths:
        if path.is_dir() or is_metadata(path):
            scenes = find_scenes(files_under(path) if path.is_dir() else [path], products)
            files += [file for scene in scenes for file in scene.paths]
        else:
            files.append(path)
    for file in list(files):
        if owner := products.owner(file):
            files += owner[0].metadata
        names = {f"{base}{end}".lower() for base in (file.name, file.stem) for end in _NEEDED}
        files += [other for other in file.parent.iterdir() if other.name.lower() in names]
    return list(dict.fromkeys(files))
