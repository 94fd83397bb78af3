from pathlib import Path
from typing import Annotated

from typer import Argument

from vereda.cli.options import Cog, Images, MapFile
from vereda.cli.terminal import print_notes, refuse_overwriting, working


def apply(
    model: Annotated[Path, Argument(metavar="MODEL.npz", help="From `classify --save-model`.")],
    images: Images,
    output: MapFile,
    cog: Cog = False,
) -> None:
    """Map an image with a saved model. Bands are matched by role, or else by name, and by units.

    \b
    Example:
      vereda apply model.npz scene.tif -o map.tif
    """
    from vereda.engine import Model
    from vereda.engine.evaluation import run_recipe
    from vereda.engine.operation import Value
    from vereda.formats.images import open_image
    from vereda.workflows.feature_sets import FeatureSet
    from vereda.workflows.models import application_recipe

    refuse_overwriting([output], [model, *images])
    inputs: dict[str, Value] = {"model": Model.load(model), "scene": open_image(images)}
    recipe = application_recipe(FeatureSet()).up_to("map")
    with working() as context:
        notes = run_recipe(recipe, inputs, {"map": output}, context, cog)
    print_notes(notes)
