from pathlib import Path
from typing import Annotated

from typer import Option

from vereda.cli.options import Images, parameters
from vereda.cli.terminal import print_notes, refuse_overwriting, working
from vereda.errors import VeredaError


def objects(
    images: Images,
    output: Annotated[
        Path, Option("--output", "-o", metavar="OBJECTS.gpkg", help="The polygons to write.")
    ],
    param: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="A parameter of `segment`.")
    ] = None,
    segments: Annotated[
        Path | None, Option(metavar="FILE", help="Segments that were made before.")
    ] = None,
    class_map: Annotated[
        Path | None, Option("--map", metavar="MAP.tif", help="Add each object's commonest class.")
    ] = None,
    mean_of: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Add the means of another layer.")
    ] = None,
) -> None:
    """Segment an image, and write the objects as polygons with their attributes.

    \b
    Example:
      vereda objects scene.tif --param scale=30 --map map.tif --mean-of dem.tif -o objects.gpkg
    """
    from vereda.engine import Raster
    from vereda.engine.recipe import Step
    from vereda.formats.images import open_image
    from vereda.formats.maps import open_map
    from vereda.segment.export import write_objects

    refuse_overwriting([output], [*images, segments, class_map, *(mean_of or [])])
    if output.suffix.lower() != ".gpkg":
        raise VeredaError("Objects are written as a GeoPackage. End the name with .gpkg.")
    if param and segments:
        raise VeredaError("Those segments are already made. Leave out --param or --segments.")
    params = parameters(param)
    segmenting = Step(id="segments", op="segment", params=params).operation
    image, layers = open_image(images), [open_image([path]) for path in mean_of or []]
    classes = open_map(class_map) if class_map else None
    with working() as context:
        if segments is None:
            made = segmenting.run(context.stage(0, 0.4, "Segmenting"), image)
            assert isinstance(made, Raster)
        else:
            made = open_image([segments])
        count = write_objects(output, made, image, layers, classes, context.stage(0.4, 1))
    print_notes([*image.notes, *made.notes, f"{output} has {count:,} polygons."])
