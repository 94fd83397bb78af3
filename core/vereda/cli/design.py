from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from vereda.cli.sample_files import LegendFile
from vereda.cli.terminal import print_rows, refuse_overwriting, working
from vereda.errors import UnsuitableInput, explain


def design(
    class_map: Annotated[Path, Argument(metavar="MAP.tif")],
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="The points. Without it, none are drawn."),
    ] = None,
    method: Annotated[str, Option(help="stratified, simple or systematic.")] = "stratified",
    size: Annotated[int | None, Option(help="Default: calculated from --standard-error.")] = None,
    standard_error: Annotated[float, Option(help="The target, for overall accuracy.")] = 0.01,
    expect: Annotated[
        list[str] | None,
        Option(metavar="[CLASS=]SHARE", help="Expected user's accuracy. Default: 0.8."),
    ] = None,
    allocation: Annotated[str, Option(help="floor, proportional or equal.")] = "floor",
    floor: Annotated[int, Option(help="The fewest points in a stratum.")] = 50,
    seed: Annotated[int | None, Option(help="Default: a random one, which is recorded.")] = None,
    legend: LegendFile = None,
) -> None:
    """Draw a reference sample from a map. Its design is written beside the points.

    \b
    Example:
      vereda design map.tif --standard-error 0.015 -o points.gpkg
    """
    from pydantic import ValidationError

    from vereda.assess.areas import class_areas
    from vereda.assess.design import DesignOptions, plan_strata
    from vereda.assess.drawing import draw_sample
    from vereda.formats.legends import read_legend
    from vereda.formats.maps import open_map
    from vereda.formats.reference_files import design_path, save_design, write_points

    expected = {name: share for name, _, share in (one.rpartition("=") for one in expect or [])}
    given = {"method": method, "size": size, "allocation": allocation, "floor": floor, "seed": seed}
    try:
        options = DesignOptions(
            target_standard_error=standard_error,
            expected_accuracy=expected.pop("", 0.8),
            expected_by_class=expected,
            **given,
        )
    except ValidationError as error:
        raise UnsuitableInput(f"{explain(error.errors())}.") from error
    if output is not None:
        refuse_overwriting([output, design_path(output)], [class_map])
        if taken := [path for path in (output, design_path(output)) if path.exists()]:
            raise UnsuitableInput(
                f"{taken[0]} exists, and may belong to a labelled sample. Give another name."
            )
    with working() as context:
        mapped = open_map(class_map, context.stage(0, 0.2, f"Reading {class_map.name}"))
        context = context.stage(0.2, 1, "Drawing points" if output else "Counting pixels")
        if output is None:
            strata = plan_strata(class_areas(mapped, context), options)
        else:
            classes = read_legend(legend, None) if legend else None
            sample = draw_sample(mapped, options, class_map.name, classes, context)
            write_points(sample, output)
            save_design(sample, design_path(output))
            strata = list(sample.design.strata)
    rows = [(one.name, one.pixels, one.area_ha, one.points) for one in strata]
    total = [sum(column) for column in list(zip(*rows, strict=True))[1:]]
    print_rows([("Class", "Pixels", "Area (ha)", "Points"), *rows, ("Total", *total)])
    if output is not None:
        echo(f"\nLabel the field 'class' of {output}, and keep {design_path(output)} beside it.")
