"""Options that several commands take."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from vereda.errors import InvalidRecipe

Images = Annotated[
    list[Path], Argument(metavar="IMAGE...", help="Several images are stacked as bands.")
]
MapFile = Annotated[Path, Option("--output", "-o", metavar="MAP.tif", help="The map to write.")]
Folder = Annotated[Path, Option("--output", "-o", metavar="DIR", help="Where outputs go.")]
Cog = Annotated[bool, Option("--cog", help="Write Cloud Optimized GeoTIFF.")]
SaveRecipe = Annotated[
    Path | None, Option(metavar="RECIPE.json", help="Write the steps, to edit and `run`.")
]
Training = Annotated[
    Path | None, Option(metavar="FILE", help="Leave out the pixels that these samples cover.")
]


def parameters(written: list[str] | None) -> dict[str, Any]:
    """From NAME=VALUE. A value that is not JSON is text."""
    return {name: parsed(text) for name, _, text in (one.partition("=") for one in written or [])}


def parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def paths_by_name(bindings: list[str] | None) -> dict[str, list[Path]]:
    paths: dict[str, list[Path]] = {}
    for binding in bindings or []:
        name, _, path = binding.partition("=")
        if not path:
            raise InvalidRecipe(f"Write the input '{binding}' as NAME=PATH.")
        paths.setdefault(name, []).append(Path(path).expanduser())
    return paths


def without_layer(path: Path) -> Path:
    """The file of FILE#LAYER."""
    return path if path.exists() or "#" not in path.name else Path(str(path).rpartition("#")[0])
