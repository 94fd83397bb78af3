from tests.support.examples import Example
from vereda.engine import Window
from vereda.engine.warp import warp


def halves(landscape):
    parts = (Window(0, 0, 192, 120), Window(20, 80, 172, 112))
    return {"images": [warp(landscape.image, landscape.image.grid.part(part)) for part in parts]}


def training(landscape):
    return {"samples": landscape.training}


EXAMPLES = [
    Example("stack"),
    Example("stack", {"pixel_size": 70, "crs": "EPSG:3857"}, fills_gaps=True, tolerance=1e-6),
    Example("mosaic", inputs=halves, fills_gaps=True),
    Example("mosaic", {"overlap": "mean"}),
    Example("terrain", {"band": 1, "measures": ["slope", "aspect", "northness"]}),
    Example("rasterize", inputs=training, fills_gaps=True),
    Example("rasterize", {"classes": "codes"}, inputs=training, fills_gaps=True),
]
