"""Distance to the shore, or to any shapes, as a band to classify with."""

from dataclasses import replace

import numpy as np
import shapely
from pydantic import Field

from vereda.engine import (
    Array,
    Band,
    Block,
    ClassMap,
    Context,
    Image,
    Operation,
    Raster,
    Shapes,
    local,
)
from vereda.engine.footprints import Footprints
from vereda.prepare.euclidean import distances_to
from vereda.prepare.mask import ClassRef, class_codes

_ENCODES_POSITION = "Distances encode position, so validate a map that uses them by spatial blocks."


def shore_distance(class_map: Raster, water_codes: list[int], context: Context) -> Raster:
    """Over water, the distance to land; over land, minus the distance to water."""
    codes = class_map.select([1])

    def sides(block: Block) -> Array:
        wet = np.isin(block.values[0], water_codes)
        return np.stack([~wet, wet])

    two = replace(codes.info.image(["land", "water"]), dtype=np.dtype("uint8"))
    both = distances_to(local(sides, codes, info=two), context)
    notes = [_ENCODES_POSITION]
    if not both.read(both.grid.window._replace(height=1, width=1)).valid.all():
        notes = ["The map is all land or all water, so it has no shore and the band is nodata."]
    band = Band(name="Distance to the shore", units="metres")
    info = replace(codes.info.image([band]), notes=tuple(notes))
    return local(lambda to, _: to.values[0] - to.values[1], both, codes, info=info)


def shape_distance(image: Raster, shapes: Shapes, context: Context) -> Raster:
    """The distance to the nearest pixel that a shape covers, where the image has values."""
    footprints, grid = Footprints.of(shapes, image.grid), image.grid
    band = Band(name="Distance", units="metres")
    covered = local(
        lambda block: footprints.mask(block.window),
        image.select([1]),
        info=image.info.image([band]),
        gaps="own",
    )
    notes = [_ENCODES_POSITION]
    if not len(footprints.runs):
        notes = ["None of the shapes lies on the image, so the band is nodata."]
    elif not shapely.covers(
        shapely.box(0, 0, grid.width, grid.height), shapes.in_pixels(grid)
    ).all():
        notes.append("Only the parts of the shapes that lie on the image were measured to.")
    info = replace(covered.info, notes=tuple(notes))
    return local(lambda to, _: to.values, distances_to(covered, context), image, info=info)


class ShoreDistance(Operation):
    """Measure each pixel's distance to the shore: positive over water, negative over land.

    Distances are straight lines in ground metres between pixel centres. Nodata is neither land nor
    water, so the edge of a cloud is not taken for a shore.
    """

    name = "shore_distance"
    title = "Distance to the shore"

    water: tuple[ClassRef, ...] = Field(
        default=("Water",),
        min_length=1,
        max_length=1000,
        description="The classes that are water, by name or code.",
    )

    def run(self, context: Context, map: ClassMap) -> Image:
        codes = class_codes(map.info.legend, self.water)
        return context.keep("distance", lambda: shore_distance(map, codes, context))


class ShapeDistance(Operation):
    """Measure each pixel's distance to the nearest shape, such as a road or a reef edge.

    Distances are straight lines in ground metres, to the centre of the nearest pixel that a point,
    line or polygon covers. The image gives the grid.
    """

    name = "distance"
    title = "Distance to shapes"

    def run(self, context: Context, image: Image, shapes: Shapes) -> Image:
        return context.keep("distance", lambda: shape_distance(image, shapes, context))
