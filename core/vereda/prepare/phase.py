"""Find control points by phase correlation (Kuglin and Hines 1975)."""

import math
from itertools import product

import numpy as np

from vereda.engine import Array, Context, Grid, Raster, Window
from vereda.engine.warp import warp
from vereda.errors import UnsuitableInput

_PATCHES_ACROSS, _SMALLEST_PATCH_PX, _FIRST_PATCH_PX = 8, 24, 1024
# In standard deviations of the correlation surface. Unrelated patches seldom pass 7.
_CLEAR_PEAK = 9
# Resampling and aliasing spoil the phase of the finest detail, so the peak is placed without it.
_FINEST_CYCLES_PER_PX = 0.3


def phase_shift(moving: Array, fixed: Array) -> tuple[Array, float]:
    """How far (columns, rows) the content of `moving` lies from where it is in `fixed`.

    Also returns how clearly the peak stands out. NaN is a gap.
    """
    taper = np.outer(*(np.hanning(size) for size in fixed.shape))
    first, second = (
        np.fft.fft2(np.nan_to_num(plane - np.nanmean(plane, dtype=np.float64)) * taper)
        for plane in (moving, fixed)
    )
    cross = first * second.conj()
    cross /= np.abs(cross) + 1e-300
    surface = np.fft.ifft2(cross).real
    shape = np.array(surface.shape)
    peak = (np.unravel_index(surface.argmax(), surface.shape) + shape // 2) % shape - shape // 2

    # Evaluate the inverse transform only near the peak, every 0.05 pixel.
    steps = np.linspace(-1, 1, 41)
    down, across = (
        np.exp(2j * np.pi * np.outer(at + steps, cycles)) * (abs(cycles) <= _FINEST_CYCLES_PER_PX)
        for at, cycles in zip(peak, map(np.fft.fftfreq, surface.shape), strict=True)
    )
    fine = (down @ cross @ across.T).real
    shift = peak + steps[list(np.unravel_index(fine.argmax(), fine.shape))]
    return shift[::-1], float(surface.max() * math.sqrt(surface.size))


def match_patches(image: Raster, reference: Raster, patch_px: int, context: Context) -> Array:
    """(point, 4): the column and row in the image, then in the reference, of matching places.

    Both have one band. They are compared on the grid of the one with the larger pixels.
    """
    shared = _shared_window(image.grid, reference.grid)
    in_image = _shared_window(reference.grid, image.grid)
    grid = reference.grid
    if in_image.size < shared.size / 2:
        grid, shared = image.grid, in_image
    side = min(patch_px, shared.height, shared.width)
    if side < _SMALLEST_PATCH_PX:
        raise UnsuitableInput(
            f"The images share less than {_SMALLEST_PATCH_PX} pixels a side, which is too little "
            "to match. Pick control points."
        )
    moving, fixed = warp(image, grid, "bilinear"), warp(reference, grid, "bilinear")

    def measure(window: Window, guess: Array | None) -> Array | None:
        columns, rows = (0, 0) if guess is None else np.rint(guess).astype(int).tolist()
        blocks = moving.read(window.shifted(rows, columns)), fixed.read(window)
        if min(block.valid.mean() for block in blocks) < 0.5:
            return None
        planes = [block.floats()[0] for block in blocks]
        shift, clarity = phase_shift(*planes)
        return shift + np.array([columns, rows]) if clarity > _CLEAR_PEAK else None

    # One large patch finds a shift that would be beyond the reach of the small ones.
    height, width = (min(size, _FIRST_PATCH_PX) for size in shared[2:])
    middle = Window((shared.height - height) // 2, (shared.width - width) // 2, height, width)
    start = measure(middle.shifted(shared.row, shared.column), None)

    def match(window: Window) -> Array | None:
        rough = measure(window, start)
        # The taper pulls a peak towards zero, so measure again with the patches aligned.
        if rough is None or (shift := measure(window, rough)) is None:
            return None
        centre = np.array([window.column, window.row]) + side / 2
        seen = image.grid.to_pixels(*grid.to_ground(*centre + shift), grid.crs)
        return np.array([*seen, *reference.grid.to_pixels(*grid.to_ground(*centre), grid.crs)])

    rows, columns = _starts(shared.row, shared.height, side), _starts(*shared[1::2], side)
    windows = [Window(row, column, side, side) for row, column in product(rows, columns)]
    found = [point for point in context.map(match, windows) if point is not None]
    if not found:
        raise UnsuitableInput(
            "Phase correlation found no place that matches. It fails over cloud and water, and "
            "between radar and optical images. Choose other bands, or pick control points."
        )
    return np.array(found)


def _starts(first: int, length: int, side: int) -> list[int]:
    count = min(_PATCHES_ACROSS, 2 * (length - side) // side + 1)
    starts = np.linspace(0, length - side, count) if count > 1 else [(length - side) / 2]
    return [first + int(start) for start in starts]


def _shared_window(other: Grid, grid: Grid) -> Window:
    """The part of `grid` that `other` covers."""
    columns, rows = np.nan_to_num(grid.to_pixels(*other.outline(), other.crs)).clip(-1e9, 1e9)
    top, left = round(rows.min()), round(columns.min())
    around = Window(top, left, round(rows.max()) - top, round(columns.max()) - left)
    return around.overlap(grid.window)
