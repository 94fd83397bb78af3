from vereda.engine import Block, Context, Image, Operation, Raster, Shapes, Window
from vereda.engine.footprints import Footprints
from vereda.engine.warp import warp
from vereda.errors import UnsuitableInput


def clip(raster: Raster, area: Shapes) -> Raster:
    """The smallest window that holds the area, with nodata where a pixel's centre is outside it."""
    runs = Footprints.of(area, raster.grid).runs
    if not len(runs):
        raise UnsuitableInput("The area lies outside the image. Draw it on the image, or clear it.")
    top, left = int(runs[0, 0]), int(runs[:, 1].min())
    window = Window(top, left, int(runs[-1, 0]) + 1 - top, int(runs[:, 2].max()) - left)
    return _Masked(warp(raster, raster.grid.part(window)), area)


class Clip(Operation):
    """Cut an image or a map to an area.

    The pixels stay as they are. Those whose centres are outside the area become nodata.
    """

    name = "clip"
    title = "Clip to an area"

    def run(self, context: Context, image: Image, area: Shapes) -> Image:
        return clip(image, area)


class _Masked(Raster):
    def __init__(self, source: Raster, area: Shapes) -> None:
        self._source, self._area, self.striped = source, area, source.striped
        self._footprints = Footprints.of(area, source.grid)
        self.info = source.info

    def _read(self, window: Window) -> Block:
        block = self._source.read(window)
        return Block(block.values, block.band_valid & self._footprints.mask(window), window)

    def coarser(self, factor: int) -> Raster:
        return _Masked(self._source.coarser(factor), self._area)
