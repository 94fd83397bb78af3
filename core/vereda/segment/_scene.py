"""Segment a scene of any size: first in fixed tiles, then on the graph of what they leave.

A tile holds back the objects on its edge, whose other neighbours it cannot see, and any object
whose best partner is held back waits for it. So no merge is made for want of a better neighbour
across the edge, and the tiles leave no seams.
"""

import tempfile
from dataclasses import dataclass
from functools import partial

import numpy as np

from vereda.engine import Array, ArrayRaster, Context, Raster, RasterInfo, Window, local
from vereda.errors import LimitExceeded
from vereda.segment._graph import Graph
from vereda.segment.criteria import Criterion
from vereda.segment.outlines import SEGMENT_BANDS, SEGMENT_TYPE

TILE_PX = 384
MAX_GRAPH_GB = 8


@dataclass(frozen=True, eq=False)
class _Tile:
    window: Window
    numbers: Array
    """Each pixel's object, from 1."""
    marks: Array
    objects: Array
    borders: Array
    unsettled: Array


def segment_scene(image: Raster, criterion: Criterion, min_pixels: int, context: Context) -> Raster:
    grid = image.grid
    with tempfile.TemporaryFile() as file:
        pieces = np.asarray(np.memmap(file, np.uint32, "w+", shape=(grid.height, grid.width)))
    graph = _from_tiles(image, criterion, min_pixels, pieces, context.stage(0, 0.85))

    context = context.stage(0.85, 1)
    if criterion.method == "watershed":
        graph.merge_marked()
    none_held = np.zeros(len(graph.objects), bool)
    for done, _ in enumerate(graph.passes(none_held)):
        context.progress(done / (done + 30))
    graph.merge_small(min_pixels, none_held)
    numbers = np.insert(graph.numbering()[1], 0, 0)

    info = RasterInfo(grid, SEGMENT_BANDS, SEGMENT_TYPE, 0, acquisition=image.info.acquisition)
    return local(lambda block: numbers[block.values], ArrayRaster(pieces, info), info=info)


def _from_tiles(
    image: Raster, criterion: Criterion, min_pixels: int, pieces: Array, context: Context
) -> Graph:
    """The graph of the whole scene. `pieces` receives each pixel's object in it, from 1."""
    windows = list(image.grid.window.split(TILE_PX, TILE_PX))
    count, unsettled = 0, []
    # Gathering the rows in files spares holding them twice while they are joined.
    with tempfile.TemporaryFile() as objects, tempfile.TemporaryFile() as borders:
        for tile in context.map(partial(_merge_tile, image, criterion, min_pixels), windows):
            pieces[tile.window.slices] = (tile.numbers + count) * (tile.numbers > 0)
            tile.borders[:, :2] += count
            objects.write(tile.objects.tobytes())
            borders.write(tile.borders.tobytes() + _seams(tile, pieces).tobytes())
            unsettled.append(tile.unsettled)
            count += len(tile.objects)
            if objects.tell() + 3 * borders.tell() > MAX_GRAPH_GB * 2**30:
                raise LimitExceeded(
                    f"The segments would need over {MAX_GRAPH_GB} GB of memory. Raise the scale or "
                    "the smallest size, use fewer bands, or clip the image."
                )
        objects.seek(0)
        borders.seek(0)
        return Graph(
            np.fromfile(objects).reshape(count, tile.objects.shape[1]),
            np.fromfile(borders, np.uint32).reshape(-1, 4),
            np.concatenate(unsettled),
            criterion,
        )


def _merge_tile(image: Raster, criterion: Criterion, min_pixels: int, window: Window) -> _Tile:
    values, marks = criterion.read(image, window)
    graph = Graph.of_pixels(values, marks, window, criterion)
    inner = np.zeros((window.height + 2, window.width + 2), bool)
    inner[window.padded(1).overlap(image.grid.window).within(window.padded(1)).slices] = True
    inner[1:-1, 1:-1] = False
    rim = (inner[:-2, 1:-1] | inner[2:, 1:-1] | inner[1:-1, :-2] | inner[1:-1, 2:]).ravel()

    held = rim.copy()
    if criterion.method == "watershed":
        graph.merge_marked()
        held[graph.roots()[rim]] = True
        pairs = graph.borders[:, :2]  # a basin that the edge cuts misleads its neighbours too
        held[pairs[held[pairs[:, 0]] | held[pairs[:, 1]]]] = True
    sum(graph.passes(held))
    held[graph.waiting()] = True
    graph.merge_small(min_pixels, held)

    standing, numbers = graph.numbering()
    borders = graph.borders.copy()
    borders[:, :2] = numbers[borders[:, :2]] - 1
    numbers = numbers.reshape(window.height, window.width)
    return _Tile(window, numbers, marks, graph.objects[standing], borders, held[standing])


def _seams(tile: _Tile, pieces: Array) -> Array:
    """The borders between a tile and those above it and to its left."""
    (rows, columns), found = tile.window.slices, [np.empty((0, 4), np.uint32)]
    for start, lines, marks in (
        (rows.start, pieces[:, columns], tile.marks[0, 0]),
        (columns.start, pieces[rows].T, tile.marks[1, :, 0]),
    ):
        if start:
            pairs = lines[start - 1 : start + 1]
            seam = np.column_stack([*(pairs - 1), np.ones_like(marks), marks])
            found.append(seam[pairs.all(axis=0)])
    return np.concatenate(found)
