import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from vereda.cli.options import Cog, Folder, paths_by_name
from vereda.cli.sample_files import SampleReader, reads_samples
from vereda.cli.terminal import print_notes, refuse_overwriting, working


@reads_samples
def run(
    reader: SampleReader,
    recipe_file: Annotated[Path, Argument(metavar="RECIPE.json")],
    output: Folder,
    bindings: Annotated[
        list[str] | None,
        Option("--input", metavar="NAME=PATH", help="Repeat a name to stack band files."),
    ] = None,
    cog: Cog = False,
) -> None:
    """Run a recipe, and write each of its outputs under the step's id.

    \b
    Example:
      vereda run recipe.json --input scene=scene.tif --input samples=train.gpkg -o results
    """
    from vereda.engine.evaluation import output_files, run_recipe
    from vereda.formats.recipe_files import read_recipe

    recipe, paths = read_recipe(recipe_file), paths_by_name(bindings)
    kinds = recipe.check_inputs(paths)
    files = output_files(recipe, output)
    refuse_overwriting(files.values(), [recipe_file, *(p for some in paths.values() for p in some)])
    with working() as context:
        inputs = reader.inputs({name: (kinds[name], some) for name, some in paths.items()})
        notes = run_recipe(recipe, inputs, files, context, cog)
    print_notes(notes)
    for written in files.values():
        echo(written)


def operations(
    as_json: Annotated[bool, Option("--json", help="Include inputs and parameters.")] = False,
) -> None:
    """List the operations that a recipe can use.

    \b
    Example:
      vereda operations --json > operations.json
    """
    from vereda.engine import registry

    described = [operation.describe() for operation in registry.operations().values()]
    if as_json:
        echo(json.dumps([info.model_dump(mode="json") for info in described], indent=1))
        return
    for info in described:
        echo(f"{info.name:<26} {info.summary}")
