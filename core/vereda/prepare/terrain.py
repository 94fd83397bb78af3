from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np
from pydantic import Field

from vereda.engine import (
    Array,
    Band,
    BandRef,
    Block,
    Context,
    Grid,
    Image,
    Operation,
    Raster,
    local,
)
from vereda.engine.ground import Ground
from vereda.engine.kernel import kernel
from vereda.errors import UnsuitableInput
from vereda.prepare.euclidean import pixel_steps

Measure = Literal["elevation", "slope", "aspect", "northness", "eastness"]
FLAT = -1
"""The aspect of level ground. Nodata would drop every lake from a map that uses the band."""
_BANDS = {
    "elevation": Band(name="elevation", role="elevation", units="metres"),
    "slope": Band(name="slope", role="slope", units="degrees"),
    "aspect": Band(name="aspect", role="aspect", units="degrees"),
}


def terrain(dem: Raster, measures: Sequence[Measure], metres_per_unit: float = 1) -> Raster:
    """Slope and aspect by Horn's (1981) weighted differences over 3 x 3 pixels.

    Aspect is the downhill direction, clockwise from north. A missing neighbour is extrapolated
    from the opposite one, so edges and the rims of gaps keep their values.
    """
    to_compass = _compass(dem.grid)

    def apply(block: Block) -> Array:
        heights = block.floats()[0] * np.float32(metres_per_unit)
        steps = np.zeros((2, *heights.shape), np.float32)
        _horn(heights, steps)
        rows = np.arange(len(heights)) + block.window.row
        turn = to_compass[rows.clip(0, len(to_compass) - 1), ..., None]
        east, north = (turn[:, axis, 0] * steps[0] + turn[:, axis, 1] * steps[1] for axis in (0, 1))
        rise = np.hypot(east, north)
        formulas: dict[Measure, Callable[[], Array]] = {
            "elevation": lambda: heights,
            "slope": lambda: np.degrees(np.arctan(rise)),
            "aspect": lambda: np.where(rise, np.degrees(np.arctan2(-east, -north)) % 360, FLAT),
            "northness": lambda: np.where(rise, -north / rise, 0),
            "eastness": lambda: np.where(rise, -east / rise, 0),
        }
        return np.stack([formulas[measure]() for measure in measures])

    info = dem.info.image([_BANDS.get(measure, measure) for measure in measures])
    return local(apply, dem, info=info, halo=1)


class Terrain(Operation):
    """Derive slope and aspect from a digital elevation model.

    Slope is in degrees, by Horn's (1981) method, with distances in ground metres on any grid.
    Aspect is the downhill direction in degrees clockwise from north, and -1 on level ground. Its
    cosine (northness) and sine (eastness) do not jump at north, so they suit classifiers better.
    """

    name = "terrain"
    title = "Slope and aspect"

    measures: tuple[Measure, ...] = Field(
        default=("elevation", "slope", "aspect"),
        min_length=1,
        max_length=5,
        description="One band each, in this order.",
    )
    band: BandRef | None = Field(
        default=None, description="The band of heights, if the image has several."
    )
    heights: Literal["metres", "feet"] = Field(default="metres", description="The heights' unit.")

    def run(self, context: Context, image: Image) -> Image:
        if self.band is None and len(image.bands) == 1:
            if image.bands[0].role not in (None, "elevation"):
                raise UnsuitableInput(f"This image holds {image.bands[0].role}. Choose a DEM.")
            dem = image
        else:
            dem = image.select(["elevation" if self.band is None else self.band])
        return terrain(dem, self.measures, 0.3048 if self.heights == "feet" else 1)


def _compass(grid: Grid) -> Array:
    """For each row, the matrix from rise per (column, row) to rise per metre (east, north)."""
    if Ground(grid).uniform_area_m2 is not None and grid.crs is not None:
        step = grid.transform
        metres = np.array([[[step.a, step.d], [step.b, step.e]]]) * grid.crs.linear_units_factor[1]
        return np.linalg.inv(metres).astype(np.float32)

    metres = np.empty((grid.height, 2, 2))
    for axis, (bearing, length) in enumerate(pixel_steps(grid)):
        metres[:, axis] = (length * [np.sin(bearing), np.cos(bearing)]).T
    return np.linalg.inv(metres).astype(np.float32)


@kernel
def _horn(heights: Array, steps: Array) -> None:
    """The rise per column and per row, from the four lines through each pixel."""
    rises = np.empty(4)
    for row in range(1, heights.shape[0] - 1):
        for column in range(1, heights.shape[1] - 1):
            centre = np.float64(heights[row, column])
            for line, (down, across) in enumerate(((0, 1), (1, 0), (1, 1), (1, -1))):
                ahead = heights[row + down, column + across] - centre
                behind = centre - heights[row - down, column - across]
                if np.isnan(ahead) or np.isnan(behind):
                    rises[line] = behind if np.isnan(ahead) else ahead
                else:
                    rises[line] = (ahead + behind) / 2
            along_row = 0.0 if np.isnan(rises[0]) else rises[0]
            along_column = 0.0 if np.isnan(rises[1]) else rises[1]
            if not np.isnan(rises[2] + rises[3]):
                along_row = along_row / 2 + (rises[2] - rises[3]) / 4
                along_column = along_column / 2 + (rises[2] + rises[3]) / 4
            steps[0, row, column], steps[1, row, column] = along_row, along_column
