from collections.abc import Mapping
from typing import Literal

import numpy as np
from pydantic import Field

from vereda.engine import (
    Band,
    Block,
    Context,
    Grid,
    Image,
    Operation,
    Raster,
    RasterInfo,
    Samples,
    Shapes,
    Window,
)
from vereda.engine.footprints import Footprints
from vereda.errors import UnsuitableInput

MAX_LAYERS = 200


def presence(layers: Mapping[str, Shapes], grid: Grid) -> Raster:
    """A band for each layer: 1 where its shapes cover the pixel, and 0 elsewhere."""
    if len(layers) > MAX_LAYERS:
        raise UnsuitableInput(f"There are over {MAX_LAYERS} classes. Burn their codes instead.")
    return _Presence(layers, grid)


def burn_classes(samples: Samples, grid: Grid) -> Raster:
    """A class map, with nodata where there is no shape or where classes overlap."""
    return _Classes(samples, grid)


class Rasterize(Operation):
    """Turn polygons, lines or points into a layer on an image's grid.

    Give either shapes or samples. A polygon covers the pixels whose centres it holds, and a line
    those that it crosses. Bands of 1 and 0 can be stacked with the image as features.
    """

    name = "rasterize"
    title = "Rasterise shapes"

    classes: Literal["bands", "codes"] = Field(
        default="bands",
        description="For samples: a band of 1 and 0 for each class, or one band of class codes.",
    )

    def run(
        self,
        context: Context,
        image: Image,
        shapes: Shapes | None = None,
        samples: Samples | None = None,
    ) -> Image:
        given = [layer for layer in (shapes, samples) if layer is not None]
        if len(given) != 1:
            raise UnsuitableInput("Give either shapes or samples to rasterise.")
        if not len(Footprints.of(given[0], image.grid).runs):
            raise UnsuitableInput("No shape lies on the image. Check their coordinate system.")
        if samples is None:
            return presence({"covered": given[0]}, image.grid)
        if self.classes == "codes":
            return burn_classes(samples, image.grid)
        used = [entry for entry in samples.legend.classes if entry.code in samples.codes]
        return presence({c.name: samples.subset(samples.codes == c.code) for c in used}, image.grid)


class _Presence(Raster):
    def __init__(self, layers: Mapping[str, Shapes], grid: Grid) -> None:
        self._layers = layers
        self._footprints = [Footprints.of(shapes, grid) for shapes in layers.values()]
        self.info = RasterInfo(grid, tuple(Band(name=name) for name in layers), np.dtype("uint8"))

    def _read(self, window: Window) -> Block:
        covered = [footprints.mask(window) for footprints in self._footprints]
        return Block.of(np.array(covered, np.uint8), window)

    def coarser(self, factor: int) -> Raster:
        return _Presence(self._layers, self.grid.coarser(factor))


class _Classes(Raster):
    def __init__(self, samples: Samples, grid: Grid) -> None:
        self._samples, self._footprints = samples, Footprints.of(samples, grid)
        self.info = RasterInfo(grid, (), np.dtype("uint8")).class_map(samples.legend)

    def _read(self, window: Window) -> Block:
        owners = self._footprints.paint(window, self._samples.codes)[0][None]
        codes = self._samples.codes.astype(self.info.dtype)[owners.clip(0)]
        return Block(codes, owners >= 0, window)

    def coarser(self, factor: int) -> Raster:
        return _Classes(self._samples, self.grid.coarser(factor))
