from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from vereda.cli.terminal import print_notes, print_rows, refuse_overwriting, working
from vereda.errors import UnsuitableInput


def image(
    files: Annotated[list[Path], Argument(metavar="IMAGE...", help="Files, an MTL or an archive.")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="SCENE.tif", help="The COG to write.")
    ] = None,
    crs: Annotated[str | None, Option(metavar="EPSG:N", help="If the files name none.")] = None,
    sensor: Annotated[str | None, Option(help="A preset for the roles: quickbird, ...")] = None,
    pixel_size: Annotated[float | None, Option(help="Default: the finest band's.")] = None,
    nodata: Annotated[float | None, Option(help="A stored value that marks gaps.")] = None,
    keep_clouds: Annotated[bool, Option("--keep-clouds", help="Do not mask cloud.")] = False,
    keep_border: Annotated[bool, Option("--keep-border", help="Do not mask a border.")] = False,
) -> None:
    """Show how image files are understood, and save them as one scene with your corrections.

    \b
    Example:
      vereda image scan.tif --crs EPSG:32722 --sensor quickbird -o scene.tif
    """
    from vereda.formats.geotiff import write_scene
    from vereda.formats.images import open_stored
    from vereda.formats.options import ImportOptions

    if pixel_size is not None and not 0 < pixel_size < float("inf"):
        raise UnsuitableInput("--pixel-size must be above 0.")
    options = ImportOptions(
        crs=crs,
        sensor=sensor and sensor.lower(),
        pixel_size=pixel_size,
        nodata=nodata if nodata is not None and abs(nodata) < float("inf") else None,
        keep_clouds=keep_clouds,
        keep_border=keep_border,
    )
    stored = open_stored(files, options)
    echo(stored.grid)
    for name, value in stored.info.acquisition:
        if value is not None:
            echo(f"{name}: {value}")
    rows = [
        [str(n), b.name, b.role, b.units, str(b.date or "-"), f"{b.scale:g}", f"{b.offset:g}"]
        for n, b in enumerate(stored.bands, 1)
    ]
    print_rows([["Band", "Name", "Role", "Units", "Date", "Scale", "Offset"], *rows])
    if output is not None:
        refuse_overwriting([output], files)
        with working() as context:
            write_scene(stored, output, context.stage(0, 1, f"Writing {output.name}"))
    print_notes(stored.notes)
