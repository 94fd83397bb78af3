from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, echo

from vereda.cli.options import Training
from vereda.cli.references import design_beside, labelled, unknown_training
from vereda.cli.sample_files import SampleReader, reads_samples
from vereda.cli.terminal import print_notes, print_rows, working
from vereda.errors import UnsuitableInput

if TYPE_CHECKING:
    from vereda.assess.accuracy import Rating
    from vereda.assess.map_differences import MapDifferences
    from vereda.engine import Table


@reads_samples
def assess(
    reader: SampleReader,
    maps: Annotated[list[Path], Argument(metavar="MAP.tif...")],
    reference: Annotated[
        Path | None, Option(metavar="FILE", help="Test polygons, or a design's labelled points.")
    ] = None,
    design: Annotated[
        Path | None,
        Option(metavar="FILE", help="The points' design. Default: a .design.json beside them."),
    ] = None,
    training: Training = None,
    as_json: Annotated[bool, Option("--json", help="Print every figure as JSON.")] = False,
) -> None:
    """Compare a map with reference samples, and print the error matrix.

    With a design, estimate accuracy and areas for the whole map, or test whether several maps
    differ.

    \b
    Examples:
      vereda assess map.tif --reference test.gpkg --training train.gpkg
      vereda assess map.tif --reference points.gpkg --design points.design.json
    """
    from vereda.assess import held_out
    from vereda.formats.maps import open_map

    design = design or design_beside(reference)
    if design is None and (reference is None or len(maps) > 1):
        wanted = "Several maps are compared on a design" if reference else "Give --reference FILE"
        raise UnsuitableInput(f"{wanted}{':' if reference else ', or'} --design FILE.")

    table: Rating | MapDifferences
    with working() as context:
        opened = [
            open_map(path, context.cell(n, 5 * len(maps)).stage(0, 1, f"Reading {path.name}"))
            for n, path in enumerate(maps)
        ]
        context = context.stage(0.2, 1, "Assessing")
        placed = opened[0].grid.crs is not None
        avoided = [reader.shapes(training, placed)] if training else []
        if design is None:
            assert reference is not None
            samples = reader.samples(reference, placed)
            table = held_out.assess(opened[0], samples, avoided, context)
            table.notes = (*samples.notes, *table.notes)
            if as_json and table.basis == "training":
                print_notes([table.explanation])
        else:
            from vereda.assess.estimate import estimate
            from vereda.assess.map_differences import map_differences

            sample, names = labelled(design, reference, reader), [path.name for path in maps]
            if len(maps) > 1:
                table = map_differences(opened, sample, names, avoided, context)
            else:
                table = estimate(opened[0], sample, avoided, context)
    if not training and table.basis != "training":
        table.notes += unknown_training(opened)
    if as_json:
        echo(table.model_dump_json(indent=1))
    else:
        _print(table)


def _print(table: "Table") -> None:
    """The basis, which is the last row, and then each block of rows with its own columns."""
    *rows, (_, explanation) = table.rows()
    echo(explanation)
    start = 0
    for end, row in enumerate([*rows, []]):
        if not row and end > start:
            titled = len(rows[start]) == 1
            echo(f"\n{rows[start][0]}" if titled else "")
            print_rows(rows[start + titled : end])
        start = start if row else end + 1
    print_notes(table.notes)
