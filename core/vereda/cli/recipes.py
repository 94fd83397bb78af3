import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, echo

from vereda.cli import sample_files
from vereda.cli.terminal import print_notes, refuse_overwriting, working
from vereda.errors import InvalidRecipe

if TYPE_CHECKING:
    from vereda.engine.operation import Kind, Value


def run(
    recipe_file: Annotated[Path, Argument(metavar="RECIPE.json")],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Where outputs go.")],
    bindings: Annotated[
        list[str] | None,
        Option("--input", metavar="NAME=PATH", help="Repeat a name to stack band files."),
    ] = None,
    field: Annotated[str, Option(help="The class field of every samples input.")] = "class",
    cog: Annotated[bool, Option("--cog", help="Write Cloud Optimized GeoTIFFs.")] = False,
    layer: sample_files.Layers = None,
    samples_crs: sample_files.SamplesCrs = None,
    encoding: sample_files.Encoding = None,
    xy: sample_files.Columns = None,
    recode: sample_files.Recodes = None,
    legend: sample_files.LegendFile = None,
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
    reader = sample_files.SampleReader(field, layer, samples_crs, encoding, xy, recode, legend)
    with working() as context:
        inputs = {name: open_files(kinds[name], some, reader) for name, some in paths.items()}
        notes = run_recipe(recipe, inputs, files, context, cog)
    print_notes(notes)
    for written in files.values():
        echo(written)


def paths_by_name(bindings: list[str] | None) -> dict[str, list[Path]]:
    paths: dict[str, list[Path]] = {}
    for binding in bindings or []:
        name, _, path = binding.partition("=")
        if not path:
            raise InvalidRecipe(f"Write the input '{binding}' as NAME=PATH.")
        paths.setdefault(name, []).append(Path(path).expanduser())
    return paths


def open_files(kind: "Kind", paths: list[Path], reader: sample_files.SampleReader) -> "Value":
    from vereda.formats.inputs import open_input

    vectors = {"samples": reader.samples, "shapes": reader.shapes}
    if len(paths) == 1 and (read := vectors.get(kind)):
        return read(paths[0], False)
    return open_input(kind, paths, reader.field)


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
        echo(f"{info.name:<20}{info.summary}")
