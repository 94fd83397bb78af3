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
    method: Annotated[str, Option(help="auto, or any classifier's operation.")] = "forest",
    bands: Annotated[str, Option(metavar="1,2,3", help="Numbers or roles. Default: all.")] = "",
    param: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="A parameter of the method.")
    ] = None,
    area: Annotated[Path | None, Option(metavar="FILE", help="Map only these polygons.")] = None,
    cog: Annotated[bool, Option("--cog", help="Write a Cloud Optimized GeoTIFF.")] = False,
    save_recipe: Annotated[
        Path | None, Option(metavar="RECIPE.json", help="Write the steps, to edit and `run`.")
    ] = None,
    save_model: Annotated[
        Path | None, Option(metavar="MODEL.npz", help="Write the model, to `apply` elsewhere.")
    ] = None,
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
    from vereda.workflows.auto_recipe import STAND_IN, settle
    from vereda.workflows.classification import classification_recipe

    others = map(sample_files.without_layer, filter(None, [samples, area, legend]))
    refuse_overwriting([output, *filter(None, [save_recipe, save_model])], [*images, *others])
    params = {name: _parsed(text) for name, _, text in (p.partition("=") for p in param or [])}
    chosen = bands.replace(",", " ").split()
    auto = method.lower() == "auto"
    classifier = (STAND_IN, {}) if auto else (method.lower(), params)
    recipe = classification_recipe(*classifier, chosen, within_area=area is not None)
    reader = sample_files.SampleReader(field, layer, samples_crs, encoding, xy, recode, legend)
    scene = open_image(images)
    placed = scene.grid.crs is not None
    inputs: dict[str, Value] = {"scene": scene, "samples": reader.samples(samples, placed)}
    if area is not None:
        inputs["area"] = reader.shapes(area, placed)
    with working() as context:
        notes = list[str]()
        if auto:
            recipe, choice = settle(recipe, inputs, params, context.stage(0, 0.5))
            notes, context = choice.remarks(), context.stage(0.5, 1)
        files = {"map": output} | ({"model": save_model} if save_model else {})
        notes += run_recipe(recipe, inputs, files, context, cog)
    if save_recipe is not None:
        save_recipe.write_text(recipe.up_to("map").model_dump_json(indent=1), encoding="utf-8")
    print_notes(notes)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text
