from tests.support.examples import Example
from tests.support.reference import labelled_sample, with_errors


def one_map(landscape):
    mapped = with_errors(landscape.truth)
    return {"map": mapped, "reference": labelled_sample(mapped, landscape.truth, size=320)}


def two_maps(landscape):
    given = one_map(landscape)
    return {"maps": [given["map"], landscape.truth], "reference": given["reference"]}


EXAMPLES = [Example("estimate", inputs=one_map), Example("map_differences", inputs=two_maps)]
