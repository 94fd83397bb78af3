import numpy as np

from tests.support.rasters import write_tiff
from vereda.simulate import simulate


def write_wide_scene(path, height_px=None):
    """The simulated landscape, repeated to five blocks across, with a gap."""
    image = simulate().image
    height_px = height_px or image.grid.height
    repeats = 1, -(-height_px // image.grid.height), -(-4300 // image.grid.width)
    values = np.tile(image.values, repeats)[:, :height_px, :4300]
    values[:, 20:60, 1000:1100] = 0
    return write_tiff(path, values, image.grid, nodata=0)
