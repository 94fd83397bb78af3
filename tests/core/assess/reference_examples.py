import shapely

from tests.support.examples import Example
from tests.support.rasters import samples_of
from tests.support.reference import labelled_sample, with_errors


def one_map(landscape):
    mapped = with_errors(landscape.truth)
    return {"map": mapped, "reference": labelled_sample(mapped, landscape.truth, size=320)}


def two_maps(landscape):
    given = one_map(landscape)
    return {"maps": [given["map"], landscape.truth], "reference": given["reference"]}


def in_zones(landscape):
    grid = landscape.truth.grid
    west = ("West", shapely.box(0, 0, grid.width // 2, grid.height))
    return one_map(landscape) | {"zones": samples_of(grid, west)}


EXAMPLES = [
    Example("estimate", inputs=one_map),
    Example("map_differences", inputs=two_maps),
    Example("zone_estimates", inputs=in_zones),
]
