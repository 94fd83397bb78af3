from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, echo

from vereda.cli import sample_files
from vereda.cli.terminal import print_notes, print_rows, working
from vereda.errors import UnsuitableInput

if TYPE_CHECKING:
    from vereda.engine import Table
    from vereda.engine.reference import ReferenceSample


def assess(
    maps: Annotated[list[Path], Argument(metavar="MAP.tif...")],
    reference: Annotated[
        Path | None, Option(metavar="FILE", help="Test polygons, or a design's labelled points.")
    ] = None,
    design: Annotated[
        Path | None,
        Option(metavar="FILE", help="The points' design. Default: a .design.json beside them."),
    ] = None,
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

    With a design, estimate accuracy and areas for the whole map, or test whether several maps
    differ.

    \b
    Examples:
      vereda assess map.tif --reference test.gpkg --training train.gpkg
      vereda assess map.tif --reference points.gpkg --design points.design.json
    """
    from vereda.assess import held_out
    from vereda.formats.maps import open_map

    reader = sample_files.SampleReader(field, layer, samples_crs, encoding, xy, recode, legend)
    if reference is not None and design is None:
        beside = sample_files.without_layer(reference).with_suffix(".design.json")
        design = beside if beside.exists() else None
    if design is None and (reference is None or len(maps) > 1):
        wanted = "Several maps are compared on a design" if reference else "Give --reference FILE"
        raise UnsuitableInput(f"{wanted}{':' if reference else ', or'} --design FILE.")

    table: Table
    with working() as context:
        opened = [open_map(path, context) for path in maps]
        placed = opened[0].grid.crs is not None
        avoided = [reader.shapes(training, placed)] if training else []
        if design is None:
            assert reference is not None
            samples = reader.samples(reference, placed)
            table = rated = held_out.assess(opened[0], samples, avoided, context)
            table.notes = (*samples.notes, *table.notes)
            if as_json and rated.basis == "training":
                print_notes([rated.explanation])
        else:
            from vereda.assess.estimate import estimate
            from vereda.assess.map_differences import map_differences

            sample, names = _labelled(design, reference, reader), [path.name for path in maps]
            if len(maps) > 1:
                table = map_differences(opened, sample, names, avoided, context)
            else:
                table = estimate(opened[0], sample, avoided, context)
            if not training and any(one.info.training_digest for one in opened):
                table.notes += ("Give --training FILE to leave out points on training pixels.",)
    if as_json:
        echo(table.model_dump_json(indent=1))
    else:
        _print(table)


def _labelled(
    design: Path, points: Path | None, reader: sample_files.SampleReader
) -> "ReferenceSample":
    from vereda.formats.legends import read_legend
    from vereda.formats.reference_files import load_design, read_labels, with_file_labels

    sample = load_design(design)
    if reader.legend is not None:
        added = (one.name for one in read_legend(reader.legend, reader.encoding).classes)
        sample = sample.with_labels(list(sample.labels), sample.legend.including(added))
    if points is None:
        return sample
    found = read_labels(reader.features(points), sample, reader.field, reader.mapping())
    return with_file_labels(sample, found)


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
