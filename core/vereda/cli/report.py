from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, echo

from vereda.cli import sample_files
from vereda.cli.terminal import print_notes, refuse_overwriting, working
from vereda.errors import InvalidRecipe, listing

if TYPE_CHECKING:
    from vereda.engine.operation import Kind, Value


def report(
    subject: Annotated[Path, Argument(metavar="MAP.tif|RECIPE.json")],
    outputs: Annotated[
        list[Path],
        Option("--output", "-o", metavar="FILE", help=".html, .xlsx, .zip (CSV), .png or .gpkg."),
    ],
    bindings: Annotated[
        list[str] | None, Option("--input", metavar="NAME=PATH", help="An input of the recipe.")
    ] = None,
    reference: Annotated[
        Path | None, Option(metavar="FILE", help="Test samples, to assess the map.")
    ] = None,
    design: Annotated[
        Path | None, Option(metavar="FILE", help="A labelled reference sample, to estimate areas.")
    ] = None,
    zones: Annotated[
        Path | None, Option(metavar="FILE", help="Polygons, for areas by zone.")
    ] = None,
    zone_field: Annotated[str, Option(help="Holds each zone's name.")] = "name",
    title: Annotated[str | None, Option(help="Default: the file's name.")] = None,
    field: sample_files.ClassField = "class",
    layer: sample_files.Layers = None,
    samples_crs: sample_files.SamplesCrs = None,
    encoding: sample_files.Encoding = None,
    xy: sample_files.Columns = None,
    recode: sample_files.Recodes = None,
    legend: sample_files.LegendFile = None,
) -> None:
    """Write a report on a map, or on the map and tables that a recipe makes.

    \b
    Examples:
      vereda report map.tif --reference test.gpkg -o report.html -o tables.xlsx
      vereda report recipe.json --input scene=scene.tif --input samples=train.gpkg -o report.html
    """
    from vereda.engine.recipe import Recipe
    from vereda.formats.inputs import open_input
    from vereda.report.files import report_format, write_report
    from vereda.report.running import report_recipe, run_report

    for output in outputs:
        report_format(output)
    recipe, paths = None, {"map": [subject]}
    if subject.suffix.lower() == ".json":
        recipe, paths = Recipe.parse(subject.read_text("utf-8-sig", "replace")), {}
    for binding in bindings or []:
        name, _, path = binding.partition("=")
        if not path:
            raise InvalidRecipe(f"Write the input '{binding}' as NAME=PATH.")
        paths.setdefault(name, []).append(Path(path).expanduser())
    extras = {"report.test": reference, "report.design": design, "report.polygons": zones}
    paths |= {name: [file] for name, file in extras.items() if file}
    test, sample, polygons = (name if file else None for name, file in extras.items())
    recipe, map_name = report_recipe(recipe, test, sample, polygons, zone_field)
    kinds = recipe.check_inputs(paths)
    files = [sample_files.without_layer(file) for some in paths.values() for file in some]
    refuse_overwriting(outputs, [subject, *files])
    reader = sample_files.SampleReader(field, layer, samples_crs, encoding, xy, recode, legend)

    def opened(kind: "Kind", some: list[Path]) -> "Value":
        if len(some) == 1 and kind in ("samples", "shapes"):
            return reader.samples(some[0]) if kind == "samples" else reader.shapes(some[0])
        return open_input(kind, some, field)

    with working() as context, TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        inputs = {name: opened(kinds[name], some) for name, some in paths.items()}
        names = {name: listing((file.name for file in some), 1) for name, some in paths.items()}
        made = run_report(recipe, map_name, inputs, names, Path(scratch), context.stage(0, 0.6))
        made = replace(made, title=title or subject.stem)
        for output in outputs:
            write_report(made, output, context.stage(0.6, 1, f"Writing {output.name}"))
    print_notes([*made.notes, *(note for table in made.tables for note in table.notes)])
    for output in outputs:
        echo(output)
