from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from vereda.cli import sample_files
from vereda.cli.terminal import print_notes, print_rows, working


def assess(
    class_map: Annotated[Path, Argument(metavar="MAP.tif")],
    reference: Annotated[Path, Option(metavar="FILE", help="Test polygons or points.")],
    field: sample_files.ClassField = "class",
    training: Annotated[
        Path | None, Option(metavar="FILE", help="Leave out the pixels that these samples cover.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print every figure as JSON.")] = False,
    layer: sample_files.Layers = None,
    samples_crs: sample_files.SamplesCrs = None,
    encoding: sample_files.Encoding = None,
    xy: sample_files.Columns = None,
    recode: sample_files.Recodes = None,
    legend: sample_files.LegendFile = None,
) -> None:
    """Compare a map with reference samples, and print the error matrix.

    \b
    Example:
      vereda assess map.tif --reference test.gpkg --training train.gpkg
    """
    from vereda.assess import held_out
    from vereda.formats.maps import open_map

    reader = sample_files.SampleReader(field, layer, samples_crs, encoding, xy, recode, legend)
    with working() as context:
        mapped = open_map(class_map, context)
        placed = mapped.grid.crs is not None
        samples = reader.samples(reference, placed)
        avoided = [reader.shapes(training, placed)] if training else []
        accuracy = held_out.assess(mapped, samples, avoided, context)
    accuracy.notes = (*samples.notes, *accuracy.notes)
    if as_json:
        echo(accuracy.model_dump_json(indent=1))
        print_notes([accuracy.explanation] if accuracy.basis == "training" else [])
        return
    rows = accuracy.rows()
    gap = rows.index([])
    echo(f"{accuracy.explanation}\n")
    print_rows(rows[:gap])
    echo()
    print_rows(rows[gap + 1 : -1])
    print_notes(accuracy.notes)
