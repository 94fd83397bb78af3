from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Argument, Option, echo

from vereda.cli.options import Training, paths_by_name
from vereda.cli.references import design_beside, labelled, unknown_training
from vereda.cli.sample_files import SampleReader, reads_samples
from vereda.cli.terminal import print_notes, refuse_overwriting, working
from vereda.errors import UnsuitableInput, listing


@reads_samples
def report(
    reader: SampleReader,
    subject: Annotated[Path, Argument(metavar="MAP.tif|RECIPE.json")],
    outputs: Annotated[
        list[Path],
        Option("--output", "-o", metavar="FILE", help=".html, .xlsx, .zip (CSV), .png or .gpkg."),
    ],
    bindings: Annotated[
        list[str] | None, Option("--input", metavar="NAME=PATH", help="An input of the recipe.")
    ] = None,
    reference: Annotated[
        Path | None, Option(metavar="FILE", help="Test samples, or a design's labelled points.")
    ] = None,
    design: Annotated[
        Path | None,
        Option(metavar="FILE", help="A design, to estimate areas. Default: one beside the points."),
    ] = None,
    training: Training = None,
    zones: Annotated[
        Path | None, Option(metavar="FILE", help="Polygons, for areas by zone.")
    ] = None,
    zone_field: Annotated[str, Option(help="Holds each zone's name.")] = "name",
    title: Annotated[str | None, Option(help="Default: the file's name.")] = None,
) -> None:
    """Write a report on a map, or on the map and tables that a recipe makes.

    \b
    Examples:
      vereda report map.tif --reference test.gpkg -o report.html -o tables.xlsx
      vereda report recipe.json --input scene=scene.tif --input samples=train.gpkg -o report.html
    """
    from vereda.formats.recipe_files import read_recipe
    from vereda.formats.reference_files import load_design
    from vereda.report.files import report_format, write_report
    from vereda.report.running import report_recipe, run_report

    for output in outputs:
        report_format(output)
    recipe = read_recipe(subject) if subject.suffix.lower() == ".json" else None
    paths = paths_by_name(bindings) | ({} if recipe else {"map": [subject]})
    points, beside = None, design_beside(reference)
    # Without their weights, a design's points would pass for test samples.
    if beside or (design and max(load_design(design).labels) < 0):
        points, reference, design = reference, None, design or beside
    extras = {"test": reference, "design": design, "polygons": zones, "training": training}
    given = {role: f"report.{role}" for role, file in extras.items() if file}
    paths |= {given[role]: [file] for role, file in extras.items() if file}
    whole, map_name = report_recipe(recipe, zone_field=zone_field, **given)
    if "training" in given and not (reference or design):
        raise UnsuitableInput("--training serves an assessment. Give --reference FILE too.")
    kinds = whole.check_inputs(paths)
    read = [subject, points, reader.legend, *(file for some in paths.values() for file in some)]
    refuse_overwriting(outputs, read)

    with working() as context, TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        inputs = reader.inputs({name: (kinds[name], some) for name, some in paths.items()})
        if design and points:
            inputs[given["design"]] = labelled(design, points, reader)
        names = {name: listing((file.name for file in some), 1) for name, some in paths.items()}
        made = run_report(whole, map_name, inputs, names, Path(scratch), context.stage(0, 0.6))
        if (reference or design) and not (recipe or training):
            made = replace(made, notes=[*made.notes, *unknown_training([made.class_map])])
        made = replace(made, title=title or subject.stem)
        for number, output in enumerate(outputs):
            start, end = (0.6 + 0.4 * n / len(outputs) for n in (number, number + 1))
            write_report(made, output, context.stage(start, end, f"Writing {output.name}"))
    print_notes([*made.notes, *(note for table in made.tables for note in table.notes)])
    for output in outputs:
        echo(output)
