import io
import math

import numpy as np
from PIL import Image


def tile_position(lon, lat, z):
    """Fractional (x, y) of a place among the XYZ tiles of one zoom."""
    y = (1 - math.asinh(math.tan(math.radians(lat))) / math.pi) / 2
    return (lon + 180) / 360 * 2**z, y * 2**z


def middle_tile(tilejson, z=None):
    west, south, east, north = tilejson["bounds"]
    z = tilejson["native_zoom"] if z is None else z
    x, y = tile_position((west + east) / 2, (south + north) / 2, z)
    return {"z": z, "x": int(x), "y": int(y)}


def picture(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))
