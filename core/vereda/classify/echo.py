"""ECHO: extraction and classification of homogeneous objects."""

import math
from dataclasses import replace

import numpy as np
from pydantic import Field

from vereda.classify.apply import model_bands, on_valid_pixels
from vereda.classify.classifier import predictor_of
from vereda.classify.maps import mapped_by
from vereda.classify.mlc import Gaussians
from vereda.engine import (
    Array,
    ArrayRaster,
    ClassMap,
    Context,
    Image,
    Model,
    Operation,
    Raster,
    Window,
)
from vereda.engine.kernel import kernel
from vereda.errors import UnsuitableInput

_BLOCK_PX = 256


class _Fields:
    """Grows fields over rows of cells. Only those that can still grow keep their costs."""

    def __init__(self, rows: int, columns: int, classes: int, tolerance: float) -> None:
        self.of_cell = np.empty((rows, columns), np.int64 if rows * columns >= 2**31 else np.int32)
        """Each cell's field, named by its first cell, or -1."""
        self.labels = np.empty(rows * columns, np.uint16)
        self._tolerance, self._row = tolerance, 0
        self._slots = np.full(columns + 1, -1)
        self._costs = np.empty((4 * columns + 1, classes))
        self._holders = np.full((len(self._costs), 2), -2)

    def grow(self, costs: Array, homogeneous: Array) -> None:
        state = self._slots, self._holders, self._costs, self.of_cell, self.labels
        _annex(costs, homogeneous, self._row, self._tolerance, *state)
        self._row += len(costs)


def echo(
    image: Raster,
    model: Model,
    cell: int = 2,
    alpha: float = 0.02,
    threshold: float = 2,
    context: Context | None = None,
) -> Raster:
    from scipy.special import chdtri

    if not isinstance(predictor_of(model), Gaussians):
        raise UnsuitableInput(
            f"ECHO needs a maximum-likelihood model, and this one is '{model.info.method}'. "
            "Train one with the method mlc."
        )
    context, source, grid = context or Context(), model_bands(image, model), image.grid
    gaussians = Gaussians.of({name: a for name, a in model.arrays.items() if name != "priors"})
    limit = float(chdtri(cell**2 * model.arrays["varying"].sum(), alpha))
    notes = []
    if np.ptp(model.arrays.get("priors", 0)) > 0 or model.info.params.get("rejection"):
        notes.append("ECHO uses equal priors and rejects no pixel, whatever the model says.")
    info = replace(mapped_by(image, model), notes=tuple(notes))
    codes = model.info.legend.map_codes(model.info.codes).astype(info.dtype)
    pixels = np.empty((grid.height, grid.width), info.dtype)
    side, columns = _BLOCK_PX // cell * cell, grid.width // cell

    def examine(window: Window) -> tuple[Array, Array]:
        block, shape = source.read(window), (window.height // cell, window.width // cell)
        costs, valid = on_valid_pixels(block, gaussians.costs), np.ascontiguousarray(block.valid)
        labels, homogeneous = np.zeros(valid.shape, np.int32), np.empty(shape, bool)
        sums = np.empty((*shape, len(codes)), np.float32)
        _examine(costs, valid, gaussians.penalties, cell, limit, labels, sums, homogeneous)
        pixels[window.slices] = codes.take(labels)
        np.copyto(pixels[window.slices], info.dtype.type(info.nodata), where=~valid)
        return sums, homogeneous

    # Costs are -2 ln of a likelihood, so the published bound on the log ratio doubles.
    tolerance = 2 * threshold * cell**2 * math.log(10)
    fields = _Fields(grid.height // cell, columns, len(codes), tolerance)
    windows, strip = list(grid.window.split(side, 2 * side)), []
    for window, found in zip(windows, context.map(examine, windows), strict=True):
        strip.append(found)
        if window.column + window.width == grid.width:
            fields.grow(*(np.concatenate(parts, axis=1) for parts in zip(*strip, strict=True)))
            strip = []
    _paint(fields.of_cell, fields.labels, codes, cell, pixels)
    return ArrayRaster(pixels, info)


class Echo(Operation):
    """Make a map by growing fields of like pixels, and classifying each field as one sample.

    It takes a maximum-likelihood model, and gives a less speckled map than that does. Pixels in
    mixed cells, as on boundaries, are classified singly. After Kettig and Landgrebe (1976).
    """

    name = "echo"
    title = "ECHO"

    cell: int = Field(default=2, ge=2, le=16, description="The side of a cell, in pixels.")
    alpha: float = Field(
        default=0.02,
        ge=0,
        le=1,
        description="The share of a class's own cells that count as mixed. With 1, all do, and "
        "the map is that of maximum likelihood.",
    )
    threshold: float = Field(
        default=2,
        ge=0,
        le=1000,
        description="How unlike a field a cell may be and still join it, as a likelihood ratio in "
        "powers of ten for each pixel. Higher values make larger fields.",
    )

    def run(self, context: Context, image: Image, model: Model) -> ClassMap:
        settings = self.cell, self.alpha, self.threshold
        return context.keep("fields", lambda: echo(image, model, *settings, context))


@kernel
def _examine(
    costs: Array,
    valid: Array,
    penalties: Array,
    cell: int,
    limit: float,
    labels: Array,
    sums: Array,
    homogeneous: Array,
) -> None:
    """Label each pixel, sum each cell's costs, and test the cell against its likeliest class."""
    classes, height, width = costs.shape
    rows, columns = homogeneous.shape
    lowest, down = np.empty(width, np.float32), np.empty(width, np.float32)
    across, gaps = np.empty(columns, np.float32), np.empty(width, np.bool_)
    best, distance = np.empty(columns, np.float32), np.empty(columns, np.float32)
    for y in range(height):
        lowest[:], label = np.inf, labels[y]
        for k in range(classes):
            cost = costs[k, y]
            for x in range(width):
                label[x] = k if cost[x] < lowest[x] else label[x]
                lowest[x] = min(cost[x], lowest[x])
    for row in range(rows):
        best[:] = distance[:] = np.inf
        for k in range(classes):
            down[:] = across[:] = 0
            for y in range(row * cell, (row + 1) * cell):
                cost = costs[k, y]
                for x in range(width):
                    down[x] += cost[x]
            for step in range(cell):
                for c in range(columns):
                    across[c] += down[np.uint64(c * cell + step)]
            penalty = np.float32(cell * cell * penalties[k])
            for c in range(columns):
                distance[c] = across[c] - penalty if across[c] < best[c] else distance[c]
                best[c] = min(across[c], best[c])
            for c in range(columns):
                sums[row, c, k] = across[c]
        gaps[:] = False
        for y in range(row * cell, (row + 1) * cell):
            for x in range(width):
                gaps[x] |= not valid[y, x]
        for c in range(columns):
            passes = max(distance[c], 0) < limit
            for step in range(cell):
                passes &= not gaps[np.uint64(c * cell + step)]
            homogeneous[row, c] = passes
            for k in range(classes):
                sums[row, c, k] -= best[c]


@kernel
def _annex(
    cells: Array,
    homogeneous: Array,
    first_row: int,
    tolerance: float,
    slots: Array,
    holders: Array,
    costs: Array,
    fields: Array,
    labels: Array,
) -> None:
    """Costs are kept less their lowest, so the lowest of two summed is -2 ln of their ratio.

    `slots` says, from 1, where each column's latest field has its costs. `holders` gives a slot's
    field and the last row in which that grew.
    """
    rows, columns, classes = cells.shape
    spare = 0
    for r in range(rows):
        row = first_row + r
        for c in range(columns):
            if not homogeneous[r, c]:
                slots[c + 1] = fields[row, c] = -1
                continue
            above, left = slots[c + 1], slots[c]
            slot, loss, label = -1, np.inf, 0
            for side in range(1 if above == left else 2):
                other = left if side else above
                if other < 0:
                    continue
                lowest, likeliest = np.inf, 0
                for k in range(classes):
                    cost = costs[np.uint64(other), k] + cells[r, c, k]
                    likeliest = k if cost < lowest else likeliest
                    lowest = min(cost, lowest)
                if lowest < loss or (lowest == loss and holders[other, 0] < holders[slot, 0]):
                    slot, loss, label = other, lowest, likeliest
            if loss <= tolerance:
                for k in range(classes):
                    costs[np.uint64(slot), k] = costs[np.uint64(slot), k] + cells[r, c, k] - loss
            else:
                while holders[spare, 1] >= row - 1:
                    spare = (spare + 1) % len(holders)
                slot, holders[spare, 0] = spare, row * columns + c
                for k in range(classes - 1, -1, -1):
                    costs[slot, k] = cells[r, c, k]
                    label = k if cells[r, c, k] == 0 else label
            slots[c + 1], holders[slot, 1], fields[row, c] = slot, row, holders[slot, 0]
            labels[holders[slot, 0]] = label


@kernel
def _paint(fields: Array, labels: Array, codes: Array, cell: int, pixels: Array) -> None:
    for y in range(len(fields) * cell):
        line, of_cell = pixels[y], fields[y // cell]
        for step in range(cell):
            for c in range(len(of_cell)):
                if of_cell[c] >= 0:
                    line[np.uint64(c * cell + step)] = codes[labels[np.uint64(of_cell[c])]]
