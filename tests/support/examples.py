"""How the common checks call each operation.

An operation runs with its defaults on the simulated landscape. One that needs more, or has several
methods, lists its examples in `EXAMPLES` of any `tests/core/*/*examples.py`.
"""

import runpy
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import shapely

from tests.support.data import REPOSITORY
from tests.support.rasters import on_ground
from vereda.classify.mlc import MaximumLikelihood
from vereda.engine import ArrayRaster, Context, Shapes
from vereda.engine.registry import operations


@dataclass(frozen=True)
class Example:
    op: str
    params: dict = field(default_factory=dict)
    inputs: Callable = lambda landscape: {}
    """Takes the landscape, and returns the inputs that should replace the usual ones."""
    fills_gaps: bool = False
    """Whether the operation gives values where its first input has none."""
    tolerance: float = 0
    """Relative, for sums whose rounding depends on where a block starts."""

    def __str__(self):
        return "-".join([self.op, *(str(value)[:12] for value in self.params.values())])

    def arguments(self, landscape):
        given = self.inputs(landscape)
        for name, port in operations()[self.op].ports().items():
            if name not in given:
                usual = None if port.optional else _usual(port.kind, name, landscape)
                given[name] = usual if not port.many else [] if usual is None else [usual, usual]
        return given


def _usual(kind, name, landscape):
    grid = landscape.image.grid
    match kind:
        case "image":
            return landscape.image
        case "map":
            return landscape.truth
        case "samples":
            return landscape.test if name == "reference" else landscape.training
        case "shapes":
            triangle = shapely.Polygon([(3, 2), (120, 30), (20, 110)])
            return Shapes(geometries=np.array([on_ground(triangle, grid)]), crs=grid.crs)
        case "model":
            return MaximumLikelihood().run(Context(), landscape.image, landscape.training)
        case "segments":
            rows, columns = np.indices((grid.height, grid.width)) // 8
            numbers = (1 + rows * 1000 + columns) * landscape.image.read().valid
            return ArrayRaster.on(grid, numbers.astype(np.uint32), nodata=0)
    raise ValueError(f"Give this operation an example with its input '{name}'.")


def all_examples():
    files = sorted((REPOSITORY / "tests" / "core").glob("*/*examples.py"))
    listed = [example for file in files for example in runpy.run_path(file)["EXAMPLES"]]
    return listed + [Example(name) for name in operations() if name not in {e.op for e in listed}]
