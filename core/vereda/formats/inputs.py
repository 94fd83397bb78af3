"""Open files as the kind of input that a recipe asks for."""

from collections.abc import Sequence
from pathlib import Path

from vereda.engine.operation import Kind, Value
from vereda.engine.values import Model
from vereda.errors import InvalidRecipe
from vereda.formats.images import open_image
from vereda.formats.maps import open_map
from vereda.formats.reference_files import load_design
from vereda.formats.vectors import read_features


def open_input(kind: Kind, paths: Sequence[Path], field: str = "class") -> Value:
    if kind == "image":
        return open_image(paths)
    if len(paths) > 1:
        raise InvalidRecipe(f"An input of kind {kind} is one file, and {len(paths)} were given.")
    match kind:
        case "map":
            return open_map(paths[0])
        case "segments":
            return open_image(paths)
        case "samples":
            return read_features(paths).samples(field)
        case "shapes":
            return read_features(paths)
        case "reference":
            return load_design(paths[0])
        case "model":
            return Model.load(paths[0])
    raise InvalidRecipe("A table cannot come from a file. Add the step that makes it.")
