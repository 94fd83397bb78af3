"""Training samples for the benchmarks that go through a server."""

from pathlib import Path
from typing import Any

import numpy as np
import shapely

from vereda.engine.grid import WGS84, Grid
from vereda.formats.images import open_image

_PIXELS, PATCH_PX = 4000, 5


def patches_of(scene: Path) -> list[tuple[int, int, int]]:
    """The row, column and class of squares that hold 4,000 pixels, labelled by a simulated map."""
    labels = open_image([scene / "map0.tif"]).read().values[0]
    across = len(labels) // PATCH_PX
    chosen = np.random.default_rng(0).choice(across**2, _PIXELS // PATCH_PX**2, replace=False)
    corners = (np.column_stack(np.divmod(chosen, across)) * PATCH_PX).tolist()
    return [
        (r, c, int(np.bincount(labels[r : r + PATCH_PX, c : c + PATCH_PX].ravel()).argmax()))
        for r, c in corners
    ]


def square(
    grid: Grid, row: int, column: int, class_id: int, side: int = PATCH_PX
) -> dict[str, Any]:
    """A sample to create."""
    ring = shapely.get_coordinates(shapely.box(column, row, column + side, row + side))
    shape = shapely.Polygon(np.column_stack(grid.to_ground(ring[:, 0], ring[:, 1], WGS84)))
    return {"class_id": class_id, "geometry": shape.__geo_interface__}
