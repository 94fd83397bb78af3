import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from vereda.cli import sample_files
from vereda.cli.terminal import print_notes, refuse_overwriting, working


def classify(
    images: Annotated[
        list[Path], Argument(metavar="IMAGE...", help="Several images are stacked as bands.")
    ],
    samples: Annotated[Path, Option(metavar="FILE", help="Training polygons or points.")],
    output: Annotated[Path, Option("--output", "-o", metavar="MAP.tif", help="The map to write.")],
    field: sample_files.ClassField = "class",
    method: Annotated[str, Option(help="A classifier that `vereda operations` lists.")] = "forest",
    bands: Annotated[str, Option(metavar="1,2,3", help="Numbers or roles. Default: all.")] = "",
    param: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="A parameter of the method.")
    ] = None,
    area: Annotated[Path | None, Option(metavar="FILE", help="Map only these polygons.")] = None,
    cog: Annotated[bool, Option("--cog", help="Write a Cloud Optimized GeoTIFF.")] = False,
    layer: sample_files.Layers = None,
    samples_crs: sample_files.SamplesCrs = None,
    encoding: sample_files.Encoding = None,
    xy: sample_files.Columns = None,
    recode: sample_files.Recodes = None,
    legend: sample_files.LegendFile = None,
) -> None:
    """Train a classifier on samples and map an image with it.

    \b
    Example:
      vereda classify scene.tif --samples train.gpkg --method forest --param trees=200 -o map.tif
    """
    from vereda.engine.evaluation import run_recipe
    from vereda.engine.operation import Value
    from vereda.formats.images import open_image
    from vereda.workflows.classification import classification_recipe

    others = map(sample_files.without_layer, filter(None, [samples, area, legend]))
    refuse_overwriting([output], [*images, *others])
    params = {name: _parsed(text) for name, _, text in (p.partition("=") for p in param or [])}
    chosen = bands.replace(",", " ").split()
    recipe = classification_recipe(method.lower(), params, chosen, within_area=area is not None)
    reader = sample_files.SampleReader(field, layer, samples_crs, encoding, xy, recode, legend)
    scene = open_image(images)
    placed = scene.grid.crs is not None
    inputs: dict[str, Value] = {"scene": scene, "samples": reader.samples(samples, placed)}
    if area is not None:
        inputs["area"] = reader.shapes(area, placed)
    with working() as context:
        notes = run_recipe(recipe, inputs, {"map": output}, context, cog)
    print_notes(notes)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text
