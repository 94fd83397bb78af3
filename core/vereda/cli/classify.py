import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from vereda.cli.terminal import print_notes, refuse_overwriting, working


def classify(
    images: Annotated[
        list[Path], Argument(metavar="IMAGE...", help="Several images are stacked as bands.")
    ],
    samples: Annotated[Path, Option(metavar="FILE", help="Training polygons or points.")],
    output: Annotated[Path, Option("--output", "-o", metavar="MAP.tif", help="The map to write.")],
    field: Annotated[str, Option(help="The field that holds each sample's class.")] = "class",
    method: Annotated[str, Option(help="A classifier that `vereda operations` lists.")] = "forest",
    bands: Annotated[str, Option(metavar="1,2,3", help="Numbers or roles. Default: all.")] = "",
    param: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="A parameter of the method.")
    ] = None,
    area: Annotated[Path | None, Option(metavar="FILE", help="Map only these polygons.")] = None,
    cog: Annotated[bool, Option("--cog", help="Write a Cloud Optimized GeoTIFF.")] = False,
) -> None:
    """Train a classifier on samples and map an image with it.

    \b
    Example:
      vereda classify scene.tif --samples train.gpkg --method forest --param trees=200 -o map.tif
    """
    from vereda.engine.evaluation import run_recipe
    from vereda.engine.operation import Value
    from vereda.formats.images import open_image
    from vereda.formats.vectors import read_features, read_samples
    from vereda.workflows.classification import classification_recipe

    refuse_overwriting([output], [*images, samples, *([area] if area else [])])
    params = {name: _parsed(text) for name, _, text in (p.partition("=") for p in param or [])}
    chosen = bands.replace(",", " ").split()
    recipe = classification_recipe(method.lower(), params, chosen, within_area=area is not None)
    inputs: dict[str, Value] = {
        "scene": open_image(images),
        "samples": read_samples(samples, field),
    }
    if area is not None:
        inputs["area"] = read_features([area])
    with working() as context:
        notes = run_recipe(recipe, inputs, {"map": output}, context, cog)
    print_notes(notes)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text
