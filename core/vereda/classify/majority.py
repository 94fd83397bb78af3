"""The majority filter."""

import numpy as np
from pydantic import Field

from vereda.classify.maps import redrawn
from vereda.engine import Array, Block, ClassMap, Context, Operation, Raster, RasterInfo, local
from vereda.engine.kernel import kernel
from vereda.features.parameters import Odd


def classes_only(class_map: Raster) -> tuple[Raster, RasterInfo]:
    """A map's band of classes, and the description of a cleaned copy of it."""
    return class_map.select([1]), redrawn(class_map)


def majority_filter(class_map: Raster, window: int = 3) -> Raster:
    source, info = classes_only(class_map)
    assert info.legend is not None
    codes, nodata = np.array(info.legend.codes, info.dtype), info.legend.storage[1]

    def apply(block: Block) -> Array:
        values = block.filled(nodata, info.dtype)[0]
        present = codes if len(codes) < 20 else codes[np.isin(codes, values, kind="table")]
        winners = np.zeros(np.subtract(values.shape, window - 1), info.dtype)
        _commonest(values, present, window, winners)
        return winners

    return local(apply, source, info=info, halo=window // 2)


class MajorityFilter(Operation):
    """Give each pixel the commonest class in the square around it.

    It removes speckle, and also roads and streams narrower than half the window. In a tie a pixel
    keeps its class if that is among the commonest, or else takes the lowest code.
    """

    name = "majority"
    title = "Majority filter"

    window: Odd = Field(default=3, ge=3, le=51, description="The square's side in pixels; odd.")

    def run(self, context: Context, map: ClassMap) -> ClassMap:
        return majority_filter(map, self.window)


@kernel
def _commonest(values: Array, codes: Array, window: int, winners: Array) -> None:
    height, width = winners.shape
    columns = np.zeros((len(codes), values.shape[1]), np.uint8)  # counts down the window
    count, best = np.empty(width, np.int16), np.empty(width, np.int16)
    for row in range(1 - window, height):
        best[:] = 0
        for k in range(len(codes)):
            code, column, entering = codes[k], columns[k], values[row + window - 1]
            for c in range(len(column)):
                column[c] += entering[c] == code
            if row < 0:
                continue
            count[:] = 0
            for step in range(window):
                shifted = column[step:]
                for c in range(width):
                    count[c] += shifted[c]
            centre, winner = values[row + window // 2, window // 2 :], winners[row]
            for c in range(width):
                score = np.int16(2 * count[c] + (centre[c] == code))
                winner[c] = code if score > best[c] else winner[c]
                best[c] = max(score, best[c])
            leaving = values[row]
            for c in range(len(column)):
                column[c] -= leaving[c] == code
