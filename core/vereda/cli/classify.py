from pathlib import Path
from typing import Annotated

from typer import Option

from vereda.cli.options import Cog, Images, MapFile, SaveRecipe, parameters
from vereda.cli.sample_files import SampleReader, reads_samples
from vereda.cli.terminal import print_notes, refuse_overwriting, working


@reads_samples
def classify(
    reader: SampleReader,
    images: Images,
    samples: Annotated[Path, Option(metavar="FILE", help="Training polygons or points.")],
    output: MapFile,
    method: Annotated[str, Option(help="auto, or any classifier's operation.")] = "forest",
    bands: Annotated[str, Option(metavar="1,2,3", help="Numbers or roles. Default: all.")] = "",
    param: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="A parameter of the method.")
    ] = None,
    area: Annotated[Path | None, Option(metavar="FILE", help="Map only these polygons.")] = None,
    cog: Cog = False,
    save_recipe: SaveRecipe = None,
    save_model: Annotated[
        Path | None, Option(metavar="MODEL.npz", help="Write the model, to `apply` elsewhere.")
    ] = None,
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

    refuse_overwriting([output, save_recipe, save_model], [*images, samples, area, reader.legend])
    params = parameters(param)
    chosen = bands.replace(",", " ").split()
    auto = method.lower() == "auto"
    classifier = (STAND_IN, {}) if auto else (method.lower(), params)
    recipe = classification_recipe(*classifier, chosen, within_area=area is not None)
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
