"""Learn about a scene of any size from squares scattered over it."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from vereda.engine.context import Context
from vereda.engine.grid import Grid, Window

Finding = TypeVar("Finding")


def survey(
    examine: Callable[[Window], tuple[int, Finding]],
    grid: Grid,
    side_px: int,
    enough: int,
    context: Context,
) -> list[Finding]:
    """What `examine` finds in squares, taken in a fixed random order until there is enough.

    `examine` also says how many pixels it could use, so squares of nodata do not count, and a small
    scene is taken whole. Unlike `pixel_sample`, this sees neighbours and reads only what it uses.
    """
    across, down = -(-grid.width // side_px), -(-grid.height // side_px)
    order = np.random.default_rng(0).permutation(across * down).tolist()

    def visit(square: int) -> tuple[int, Finding]:
        row, column = divmod(square, across)
        window = Window(row * side_px, column * side_px, side_px, side_px)
        return examine(window.overlap(grid.window))

    findings, seen = [], 0
    for used, finding in context.map(visit, order):
        if used:
            findings.append(finding)
        if (seen := seen + used) >= enough:
            break
    return findings
