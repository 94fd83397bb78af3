"""The minimum mapping unit."""

import math
from typing import Literal

from pydantic import Field

from vereda.classify.majority import classes_only
from vereda.engine import ClassMap, Context, Operation, Raster, Window
from vereda.engine.ground import Ground


def sieve(
    class_map: Raster, min_pixels: int, diagonal: bool = True, context: Context | None = None
) -> Raster:
    from vereda.classify.kernels.sieve import Sieved

    least = min(min_pixels, class_map.grid.window.size + 1)
    return Sieved(*classes_only(class_map), least, diagonal, context or Context())


class MinimumMappingUnit(Operation):
    """Merge every patch smaller than a given size into its largest neighbour.

    Patches are measured on the whole map, and merging repeats until no small patch touches another.
    Only an island in nodata can stay under the size.
    """

    name = "minimum_mapping_unit"
    title = "Minimum mapping unit"

    min_pixels: int = Field(default=10, ge=2, le=10**9, description="The smallest patch to keep.")
    min_area_ha: float | None = Field(
        default=None,
        gt=0,
        le=1e9,
        description="The smallest patch in hectares, in place of pixels. The pixel at the map's "
        "centre is the measure.",
    )
    connectivity: Literal[4, 8] = Field(
        default=8, description="With 8, pixels that meet at a corner belong to one patch."
    )

    def run(self, context: Context, map: ClassMap) -> ClassMap:
        least, grid = self.min_pixels, map.grid
        if self.min_area_ha is not None:
            centre = Window(grid.height // 2, grid.width // 2, 1, 1)
            pixel_m2 = float(Ground(grid).pixel_areas_m2(centre)[0, 0])
            least = math.ceil(self.min_area_ha * 1e4 / pixel_m2 - 1e-6)
        return context.keep("sieved", lambda: sieve(map, least, self.connectivity == 8, context))
